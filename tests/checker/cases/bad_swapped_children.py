"""Flatten emits (high, low) while the constructor takes (low, high), so each rebuild
swaps them.
"""

import jax.numpy as jnp
from jax import tree_util


@tree_util.register_pytree_node_class
class Interval:
    def __init__(self, low, high):
        self.low = low
        self.high = high

    def tree_flatten(self):
        return (self.high, self.low), None

    @classmethod
    def tree_unflatten(cls, _, children):
        return cls(*children)


def make():
    return Interval(jnp.array(1.0), jnp.array(4.0))
