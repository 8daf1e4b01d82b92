from dataclasses import dataclass

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Wheel:
    radius: jax.Array


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Cart:
    wheel: Wheel


diameter = jax.jit(lambda cart: 2 * cart.wheel.radius)
cart = Cart(Wheel(jnp.array(3.0)))
print("diameter:", diameter(cart))
assert diameter(cart) == 6
