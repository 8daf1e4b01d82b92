"""A list is the static data, so editing it in place leaves jit running the old
program.
"""

import jax.numpy as jnp
from jax import tree_util


@tree_util.register_pytree_node_class
class Mixer:
    def __init__(self, levels, active):
        self.levels = levels
        self.active = active

    def tree_flatten(self):
        return (self.levels,), self.active

    @classmethod
    def tree_unflatten(cls, active, children):
        return cls(children[0], active)


def make():
    return Mixer(jnp.array([1.0, 10.0, 100.0]), [0, 1])
