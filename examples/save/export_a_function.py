# pip install flatbuffers
import json
from dataclasses import dataclass, field

import jax
import jax.numpy as jnp
from jax import export


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Pool:
    weights: jax.Array
    sizes: tuple[int, ...] = field(metadata={"static": True})


def decode(data: bytes) -> tuple[tuple[int, ...]]:
    (sizes,) = json.loads(data)  # One item for each static field.
    return (tuple(sizes),)


export.register_pytree_node_serialization(
    Pool,
    serialized_name="my_project.Pool",
    serialize_auxdata=lambda static: json.dumps(static).encode(),
    deserialize_auxdata=decode,
)


@jax.jit
def row_sums(pool: Pool) -> jax.Array:
    return pool.weights.reshape(pool.sizes).sum(axis=1)


pool = Pool(jnp.arange(4.0), sizes=(2, 2))
data = export.export(row_sums)(pool).serialize()

sums = export.deserialize(data).call(pool)
print("result of the restored function:", sums)
assert sums.tolist() == [1, 5]
