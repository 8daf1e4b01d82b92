"""Lists and dicts are fine as children, dict keys may be reordered, and one array may
appear twice.
"""

import collections
import dataclasses
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import tree_util


class Axle(NamedTuple):
    left: jax.Array
    right: jax.Array


@tree_util.register_dataclass
@dataclasses.dataclass(frozen=True)
class Motor:
    current: jax.Array
    model: str = dataclasses.field(metadata={"static": True})


@tree_util.register_pytree_node_class
class Rover:
    def __init__(self, axles, motors, log, name):
        self.axles = axles
        self.motors = motors
        self.log = log
        self.name = name

    def tree_flatten(self):
        return (self.axles, self.motors, self.log), self.name

    @classmethod
    def tree_unflatten(cls, name, children):
        return cls(*children, name)


def make():
    wheel = jnp.array([0.2, 0.3])
    motors = {"rear": Motor(jnp.array(2.0), "m2"), "front": Motor(jnp.array(1.0), "m1")}
    log = collections.OrderedDict(z=jnp.array(9.0), a=None)
    return Rover([Axle(wheel, wheel)], motors, log, "scout")
