from dataclasses import dataclass

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class SampleBatch:
    features: jax.Array
    kind: str  # Mistake: not marked static, so it is a leaf.


batch = SampleBatch(jnp.ones(2), "train")
doubled = jax.tree.map(lambda leaf: leaf * 2, batch)
print("kind after doubling the leaves:", doubled.kind)
assert doubled.kind == "traintrain"

try:
    jax.jit(lambda batch: batch.features.sum())(batch)
except TypeError as error:
    print(f"{type(error).__name__}: {str(error).splitlines()[0]}")
else:
    raise AssertionError("expected TypeError")
