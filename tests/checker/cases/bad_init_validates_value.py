"""Unflatten re-runs a value check in __init__, which a tracer cannot answer."""

import jax.numpy as jnp
from jax import tree_util


@tree_util.register_pytree_node_class
class Bubble:
    def __init__(self, radius):
        if radius <= 0:
            raise ValueError("a bubble needs a positive radius")
        self.radius = radius

    def tree_flatten(self):
        return (self.radius,), None

    @classmethod
    def tree_unflatten(cls, _, children):
        return cls(*children)


def make():
    return Bubble(jnp.array(2.0))
