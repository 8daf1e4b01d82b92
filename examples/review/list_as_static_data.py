from dataclasses import dataclass, field

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class SampleBatch:
    features: jax.Array
    # Mistake: a list can change in place.
    columns: list[int] = field(metadata={"static": True})


@jax.jit
def total(batch: SampleBatch) -> jax.Array:
    return batch.features[jnp.array(batch.columns)].sum()


features = jnp.array([1.0, 10.0, 100.0])
batch = SampleBatch(features, [0])
print("columns [0]:", total(batch))

batch.columns.append(2)
print("columns [0, 2]:", total(batch), "(should be 101.0)")

fresh = SampleBatch(features, [0, 2])
print("new object with [0, 2]:", total(fresh), "(should be 101.0)")
assert total(batch) == total(fresh) == 1.0
