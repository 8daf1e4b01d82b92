import dataclasses
from dataclasses import dataclass, field
from typing import Any

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Particle:
    velocity: Any  # Any, because the same class also carries the axes.
    mass: Any
    kind: str = field(metadata={"static": True})


def momentum(particle: Particle) -> jax.Array:
    return particle.mass * particle.velocity


particles = Particle(velocity=jnp.arange(3.0), mass=jnp.array(2.0), kind="ion")

axes = dataclasses.replace(particles, velocity=0, mass=None)
momenta = jax.vmap(momentum, in_axes=(axes,))(particles)
print("momenta:", momenta)
assert momenta.tolist() == [0, 2, 4]
