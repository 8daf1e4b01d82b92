"""Flatten sorts attributes into children by isinstance, so the structure changes with
the leaves.
"""

import jax
import jax.numpy as jnp
from jax import tree_util


@tree_util.register_pytree_node_class
class Drone:
    def __init__(self, thrust, callsign):
        self.thrust = thrust
        self.callsign = callsign

    def tree_flatten(self):
        items = sorted(vars(self).items())
        arrays = {k: v for k, v in items if isinstance(v, jax.Array)}
        rest = tuple((k, v) for k, v in items if k not in arrays)
        return tuple(arrays.values()), (tuple(arrays), rest)

    @classmethod
    def tree_unflatten(cls, static, children):
        names, rest = static
        return cls(**dict(zip(names, children, strict=True)), **dict(rest))


def make():
    return Drone(jnp.array([1.0, 2.0]), "kite")
