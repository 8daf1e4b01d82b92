"""The cached speed disappears from __dict__ on rebuild, but is recomputed on demand
and so is not lost.
"""

import dataclasses
import functools

import jax
import jax.numpy as jnp
from jax import tree_util


@tree_util.register_dataclass
@dataclasses.dataclass(frozen=True)
class Particle:
    velocity: jax.Array

    @functools.cached_property
    def speed(self):
        return jnp.linalg.norm(self.velocity, axis=-1)


def make():
    particle = Particle(jnp.array([3.0, 4.0]))
    assert particle.speed == 5.0  # Fill the cache before a checker sees the instance.
    return particle
