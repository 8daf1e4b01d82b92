"""Flatten omits gravity, so every rebuilt Lander silently falls back to the default."""

import jax.numpy as jnp
from jax import tree_util


@tree_util.register_pytree_node_class
class Lander:
    def __init__(self, mass, gravity=10.0):
        self.mass = mass
        self.gravity = gravity

    def tree_flatten(self):
        return (self.mass,), None

    @classmethod
    def tree_unflatten(cls, _, children):
        return cls(*children)


def make():
    return Lander(jnp.array(2.0), gravity=1.5)
