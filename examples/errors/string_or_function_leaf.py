from collections.abc import Callable
from typing import NamedTuple

import jax
import jax.numpy as jnp


def square(x: jax.Array) -> jax.Array:
    return x**2


class Layer(NamedTuple):  # Mistake: every field of a NamedTuple is a child.
    weight: jax.Array
    activation: Callable[[jax.Array], jax.Array] | None = None
    name: str | None = None


weight = jnp.array(3.0)
try:
    jax.jit(lambda layer: layer.weight)(Layer(weight, name="head"))
except TypeError as error:
    print(f"{type(error).__name__}: {str(error).splitlines()[0]}")
else:
    raise AssertionError("expected TypeError")

try:
    jax.jit(lambda layer: layer.weight)(Layer(weight, activation=square))
except TypeError as error:
    print(f"{type(error).__name__}: {str(error).splitlines()[0]}")
else:
    raise AssertionError("expected TypeError")
