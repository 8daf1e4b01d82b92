from dataclasses import dataclass

import jax
import jax.numpy as jnp
from jax.tree_util import register_dataclass


@dataclass(frozen=True)
class Pair:
    x: jax.Array
    y: jax.Array
    mode: str


register_dataclass(Pair, data_fields=["x", "y"], meta_fields=["mode"])

leaves = jax.tree.leaves(Pair(jnp.ones(2), jnp.zeros(2), "add"))
print("leaves:", len(leaves))
assert len(leaves) == 2
