from dataclasses import dataclass, field

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class SampleBatch:
    features: jax.Array
    # Mistake: it is only multiplied, so it need not be static.
    weight: float = field(metadata={"static": True})


traced_for: list[float] = []


@jax.jit
def weighted(batch: SampleBatch) -> jax.Array:
    traced_for.append(batch.weight)
    return batch.weight * batch.features


for weight in (0.1, 0.2, 0.3):
    weighted(SampleBatch(jnp.ones(2), weight))

print("traced and compiled for:", traced_for)
assert len(traced_for) == 3
