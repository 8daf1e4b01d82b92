"""__init__ converts kilometres to metres and unflatten calls it again, so the value
grows on each rebuild.
"""

import jax.numpy as jnp
from jax import tree_util


@tree_util.register_pytree_node_class
class Route:
    def __init__(self, kilometres):
        self.metres = kilometres * 1000

    def tree_flatten(self):
        return (self.metres,), None

    @classmethod
    def tree_unflatten(cls, _, children):
        return cls(*children)


def make():
    return Route(jnp.array(2.0))
