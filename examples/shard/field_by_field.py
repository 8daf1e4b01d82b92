import dataclasses
import os
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
from jax.sharding import Mesh, NamedSharding, PartitionSpec

# Pretend to have four devices. Set this before JAX makes its first array.
os.environ["XLA_FLAGS"] = "--xla_force_host_platform_device_count=4"


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Embedding:
    table: Any  # Any, because the same class also carries the shardings.
    scale: Any
    name: str = field(metadata={"static": True})


mesh = Mesh(jax.devices("cpu"), ("rows",))
embedding = Embedding(jnp.ones((8, 2)), jnp.ones(2), "tokens")
shardings = dataclasses.replace(
    embedding,
    table=NamedSharding(mesh, PartitionSpec("rows")),
    scale=NamedSharding(mesh, PartitionSpec()),  # A full copy on every device.
)
embedding = jax.device_put(embedding, shardings)


@partial(jax.jit, out_shardings=shardings)
def rescale(embedding: Embedding) -> Embedding:
    return dataclasses.replace(embedding, table=embedding.table * embedding.scale)


result = rescale(embedding)
print("table:", [shard.data.shape for shard in result.table.addressable_shards])
print("scale:", [shard.data.shape for shard in result.scale.addressable_shards])
assert result.table.sharding.shard_shape((8, 2)) == (2, 2)
assert result.scale.is_fully_replicated
