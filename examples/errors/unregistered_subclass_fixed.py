from dataclasses import dataclass

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Spring:
    stiffness: jax.Array


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class DampedSpring(Spring):
    damping: jax.Array


ratio = jax.jit(lambda spring: spring.stiffness / spring.damping)
spring = DampedSpring(jnp.array(4.0), jnp.array(0.5))
print("ratio:", ratio(spring))
assert ratio(spring) == 8
