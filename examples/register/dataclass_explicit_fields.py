from dataclasses import dataclass
from functools import partial

import jax
import jax.numpy as jnp


@partial(jax.tree_util.register_dataclass, data_fields=["x", "y"], meta_fields=["mode"])
@dataclass(frozen=True)
class Pair:
    x: jax.Array
    y: jax.Array
    mode: str


@jax.jit
def combine(pair: Pair) -> jax.Array:
    return pair.x + pair.y if pair.mode == "add" else pair.x - pair.y


pair = Pair(jnp.arange(3), jnp.ones(3), "add")
print("combined:", combine(pair))
assert combine(pair).tolist() == [1, 2, 3]
