"""The static Settings object compares by identity, so each equal instance is traced
again.
"""

import dataclasses

import jax
import jax.numpy as jnp
from jax import tree_util


class Settings:
    def __init__(self, substeps):
        self.substeps = substeps


@tree_util.register_dataclass
@dataclasses.dataclass
class Cloth:
    points: jax.Array
    settings: Settings = dataclasses.field(metadata={"static": True})


def make():
    return Cloth(jnp.array([1.0, 2.0]), Settings(4))
