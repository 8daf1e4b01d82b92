"""A NumPy array is the static data, so the second instance breaks the jit cache
lookup.
"""

import jax.numpy as jnp
import numpy as np
from jax import tree_util


@tree_util.register_pytree_node_class
class Grid:
    def __init__(self, heights, ticks):
        self.heights = heights
        self.ticks = ticks

    def tree_flatten(self):
        return (self.heights,), self.ticks

    @classmethod
    def tree_unflatten(cls, ticks, children):
        return cls(children[0], ticks)


def make():
    return Grid(jnp.array([5.0, 6.0, 7.0]), np.array([0.0, 0.5, 1.0]))
