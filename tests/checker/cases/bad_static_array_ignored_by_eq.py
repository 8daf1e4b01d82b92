"""The static Stencil hashes and compares without its array, so jit reuses another
stencil's weights.
"""

import dataclasses

import jax
import jax.numpy as jnp
import numpy as np
from jax import tree_util


@dataclasses.dataclass(frozen=True)
class Stencil:
    width: int
    weights: np.ndarray = dataclasses.field(compare=False)


@tree_util.register_dataclass
@dataclasses.dataclass
class Smoother:
    signal: jax.Array
    stencil: Stencil = dataclasses.field(metadata={"static": True})


def make():
    return Smoother(jnp.array([1.0, 2.0]), Stencil(2, np.array([1.0, 1.0])))
