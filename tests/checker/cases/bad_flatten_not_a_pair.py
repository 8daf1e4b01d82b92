"""Flatten returns the three fields directly instead of a (children, aux_data) pair."""

import jax.numpy as jnp
from jax import tree_util


@tree_util.register_pytree_node_class
class Attitude:
    def __init__(self, roll, pitch, yaw):
        self.roll = roll
        self.pitch = pitch
        self.yaw = yaw

    def tree_flatten(self):
        return self.roll, self.pitch, self.yaw

    @classmethod
    def tree_unflatten(cls, _, children):
        return cls(*children)


def make():
    return Attitude(jnp.array(0.1), jnp.array(0.2), jnp.array(0.3))
