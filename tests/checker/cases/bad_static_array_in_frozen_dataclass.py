"""The static Calibration is frozen but contains an array, so comparing two of them
raises.
"""

import dataclasses

import jax
import jax.numpy as jnp
import numpy as np
from jax import tree_util


@dataclasses.dataclass(frozen=True)
class Calibration:
    vendor: str
    offsets: np.ndarray


@tree_util.register_dataclass
@dataclasses.dataclass
class Sensor:
    counts: jax.Array
    calibration: Calibration = dataclasses.field(metadata={"static": True})


def make():
    return Sensor(jnp.array([10.0, 20.0]), Calibration("acme", np.array([0.5, 1.5])))
