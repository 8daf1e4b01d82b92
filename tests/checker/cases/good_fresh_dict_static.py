"""The static dict is unhashable but built anew by each flatten, the pattern JAX's own
jit-with-methods recipe uses, and it caches correctly.
"""

import jax.numpy as jnp
from jax import tree_util


@tree_util.register_pytree_node_class
class Lamp:
    def __init__(self, power, dimmed):
        self.power = power
        self.dimmed = dimmed

    def tree_flatten(self):
        return (self.power,), {"dimmed": self.dimmed}

    @classmethod
    def tree_unflatten(cls, options, children):
        return cls(children[0], options["dimmed"])


def make():
    return Lamp(jnp.array([40.0, 60.0]), False)
