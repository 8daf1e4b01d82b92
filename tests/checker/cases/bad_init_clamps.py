"""__post_init__ clamps its field, which leaves this instance unchanged but also clamps
its gradient.
"""

import dataclasses

import jax
import jax.numpy as jnp
from jax import tree_util


@tree_util.register_dataclass
@dataclasses.dataclass
class Valve:
    opening: jax.Array

    def __post_init__(self):
        if isinstance(self.opening, jax.Array):  # Placeholders pass through untouched.
            self.opening = jnp.clip(self.opening, 0.0, 1.0)


def make():
    return Valve(jnp.array(0.5))
