from collections.abc import Callable
from dataclasses import dataclass, field

import jax
import jax.numpy as jnp


def square(x: jax.Array) -> jax.Array:
    return x**2


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Layer:
    weight: jax.Array
    activation: Callable[[jax.Array], jax.Array] = field(metadata={"static": True})
    name: str = field(metadata={"static": True})


weight = jnp.array(3.0)
layer = Layer(weight, activation=square, name="head")
result = jax.jit(lambda layer: layer.activation(layer.weight))(layer)
print("result:", result)
assert result == 9
