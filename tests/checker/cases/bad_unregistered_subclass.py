"""DampedSpring inherits the flatten methods of Spring but not its registration."""

import jax.numpy as jnp
from jax import tree_util


@tree_util.register_pytree_node_class
class Spring:
    def __init__(self, stiffness):
        self.stiffness = stiffness

    def tree_flatten(self):
        return (self.stiffness,), None

    @classmethod
    def tree_unflatten(cls, _, children):
        return cls(*children)


class DampedSpring(Spring):
    pass


def make():
    return DampedSpring(jnp.array([4.0, 9.0]))
