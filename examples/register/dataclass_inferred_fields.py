from dataclasses import dataclass, field

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Pair:
    x: jax.Array
    y: jax.Array
    mode: str = field(metadata={"static": True})


@jax.jit
def combine(pair: Pair) -> jax.Array:
    return pair.x + pair.y if pair.mode == "add" else pair.x - pair.y


pair = Pair(jnp.arange(3), jnp.ones(3), "add")
print("combined:", combine(pair))
assert combine(pair).tolist() == [1, 2, 3]
