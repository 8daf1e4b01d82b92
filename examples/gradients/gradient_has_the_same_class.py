from dataclasses import dataclass, field

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Spring:
    stiffness: jax.Array
    rest_length: jax.Array
    unit: str = field(metadata={"static": True})


def energy(spring: Spring, length: float) -> jax.Array:
    return spring.stiffness * (length - spring.rest_length) ** 2 / 2


spring = Spring(jnp.array(4.0), jnp.array(1.0), "cm")
grads = jax.grad(energy)(spring, 3.0)
print("gradient:", grads.stiffness, grads.rest_length, grads.unit)

stepped = jax.tree.map(lambda value, grad: value - 0.125 * grad, spring, grads)
print("after one step:", stepped.stiffness, stepped.rest_length, stepped.unit)
assert (grads.stiffness, grads.rest_length) == (2, -8)
