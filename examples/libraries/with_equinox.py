# pip install equinox
from collections.abc import Callable

import equinox as eqx
import jax
import jax.numpy as jnp


class Layer(eqx.Module):
    weights: jax.Array
    activation: Callable[[jax.Array], jax.Array]  # A leaf, but not an array.
    mode: str = eqx.field(static=True)


def total(layer: Layer) -> jax.Array:
    values = layer.activation(layer.weights)
    return values.mean() if layer.mode == "mean" else values.sum()


layer = Layer(jnp.ones(2), jax.nn.relu, "mean")
grads = eqx.filter_jit(eqx.filter_grad(total))(layer)
print("gradient:", grads.weights)
assert grads.weights.tolist() == [0.5, 0.5]

# Mistake: plain jit cannot take the function leaf.
try:
    jax.jit(total)(layer)
except TypeError as error:
    print(f"{type(error).__name__}: {str(error).splitlines()[0]}")
else:
    raise AssertionError("expected TypeError")
