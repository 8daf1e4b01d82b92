from dataclasses import dataclass

import jax
import jax.numpy as jnp


@dataclass(frozen=True)
class Wheel:  # Mistake: only the outer class is registered.
    radius: jax.Array


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Cart:
    wheel: Wheel


diameter = jax.jit(lambda cart: 2 * cart.wheel.radius)
cart = Cart(Wheel(jnp.array(3.0)))
try:
    diameter(cart)
except TypeError as error:
    print(f"{type(error).__name__}: {str(error).splitlines()[0]}")
else:
    raise AssertionError("expected TypeError")
