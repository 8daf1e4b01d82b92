from dataclasses import dataclass

import jax
import jax.numpy as jnp


@dataclass(frozen=True)
class Pair:
    x: jax.Array
    y: jax.Array


pair = Pair(jnp.array(1.0), jnp.array(2.0))
print("leaves before registration:", len(jax.tree.leaves(pair)))

jax.tree_util.register_dataclass(Pair)

total = jax.jit(lambda pair: pair.x + pair.y)(pair)
print("leaves of the same instance after:", len(jax.tree.leaves(pair)))
print("under jit:", total)
assert total == 3.0
