"""Integer, boolean, Python-scalar and NumPy leaves are all valid even though some
cannot be differentiated.
"""

import dataclasses

import jax
import jax.numpy as jnp
import numpy as np
from jax import tree_util


@tree_util.register_dataclass
@dataclasses.dataclass
class Scoreboard:
    points: jax.Array
    playing: jax.Array
    turn: int
    finished: bool
    minutes: np.ndarray


def make():
    return Scoreboard(
        jnp.array([3, 5]), jnp.array([True, False]), 7, False, np.array([0.1, 45.0])
    )
