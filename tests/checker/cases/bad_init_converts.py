"""Unflatten re-runs jnp.asarray, which survives jit but not the placeholders used by
eval_shape.
"""

import jax.numpy as jnp
from jax import tree_util


@tree_util.register_pytree_node_class
class Track:
    def __init__(self, waypoints):
        self.waypoints = jnp.asarray(waypoints)

    def tree_flatten(self):
        return (self.waypoints,), None

    @classmethod
    def tree_unflatten(cls, _, children):
        return cls(*children)


def make():
    return Track([0.0, 2.0, 5.0])
