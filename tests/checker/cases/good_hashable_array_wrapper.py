"""The static Lookup wraps a private read-only array and hashes and compares its full
contents.
"""

import dataclasses

import jax
import jax.numpy as jnp
import numpy as np
from jax import tree_util


class Lookup:
    def __init__(self, values):
        self._values = np.array(values)
        self._values.flags.writeable = False

    def _key(self):
        return self._values.shape, self._values.dtype.str, self._values.tobytes()

    def __hash__(self):
        return hash(self._key())

    def __eq__(self, other):
        return isinstance(other, Lookup) and self._key() == other._key()


@tree_util.register_dataclass
@dataclasses.dataclass
class Mesh:
    vertices: jax.Array
    faces: Lookup = dataclasses.field(metadata={"static": True})


def make():
    return Mesh(jnp.eye(3), Lookup([[0, 1, 2]]))
