from dataclasses import dataclass

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Record:
    price: float


def with_tax(record: Record) -> float:
    return 1.5 * record.price


records = [Record(2.0), Record(4.0)]
stacked = jax.tree.map(lambda *leaves: jnp.stack(leaves), *records)
print("prices:", jax.vmap(with_tax)(stacked))
assert jnp.array_equal(jax.vmap(with_tax)(stacked), jnp.array([3, 6]))
