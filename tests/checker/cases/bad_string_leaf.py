"""Every NamedTuple field is a child, so the unit string becomes a leaf that jit
rejects.
"""

from typing import NamedTuple

import jax
import jax.numpy as jnp


class Reading(NamedTuple):
    samples: jax.Array
    unit: str


def make():
    return Reading(jnp.array([20.5, 21.0]), "celsius")
