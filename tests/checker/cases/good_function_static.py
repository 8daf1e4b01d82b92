"""Module-level functions, ufuncs and jitted callables keep one identity, so they are
stable static data.
"""

import dataclasses

import jax
import jax.numpy as jnp
from jax import tree_util


def soft_clip(x):
    return jnp.tanh(x)


@tree_util.register_dataclass
@dataclasses.dataclass
class Amplifier:
    gain: jax.Array
    stages: tuple = dataclasses.field(metadata={"static": True})


def make():
    return Amplifier(jnp.array([1.0, 2.0]), (soft_clip, jax.nn.relu, jnp.sin, jnp.add))
