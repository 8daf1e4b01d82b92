from dataclasses import dataclass

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Square:
    side: jax.Array

    @property
    def area(self) -> jax.Array:
        return self.side**2


side = jnp.array(3.0)
grads = jax.grad(lambda square: square.area)(Square(side))
print("gradient of side:", grads.side)
assert grads.side == 6
