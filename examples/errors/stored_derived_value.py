from dataclasses import dataclass

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Square:
    side: jax.Array
    area: jax.Array  # Mistake: to JAX it has nothing to do with side.


side = jnp.array(3.0)
grads = jax.grad(lambda square: square.area)(Square(side, side**2))
print("gradient of side:", grads.side)
assert grads.side == 0
