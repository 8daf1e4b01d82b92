from dataclasses import dataclass

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass
class Pair:
    left: list[jax.Array]
    right: list[jax.Array]


shared = [jnp.ones(2)]
pair = Pair(shared, shared)
result = jax.jit(lambda pair: pair)(pair)

print("same object back:", result is pair)
print("left is right, before:", pair.left is pair.right)
print("left is right, after:", result.left is result.right)
assert result is not pair and result.left is not result.right
