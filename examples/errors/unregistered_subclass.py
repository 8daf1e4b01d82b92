from dataclasses import dataclass

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Spring:
    stiffness: jax.Array


@dataclass(frozen=True)
class DampedSpring(Spring):  # Mistake: registration is not inherited.
    damping: jax.Array


ratio = jax.jit(lambda spring: spring.stiffness / spring.damping)
spring = DampedSpring(jnp.array(4.0), jnp.array(0.5))
try:
    ratio(spring)
except TypeError as error:
    print(f"{type(error).__name__}: {str(error).splitlines()[0]}")
else:
    raise AssertionError("expected TypeError")
