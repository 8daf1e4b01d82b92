# pip install flax
import jax
import jax.numpy as jnp
from flax import nnx


class Layer(nnx.Module):
    def __init__(self, weights: jax.Array, mode: str) -> None:
        self.weights = nnx.Param(weights)
        self.calls = nnx.Variable(jnp.array(0))
        self.mode = mode


def total(layer: Layer) -> jax.Array:
    layer.calls[...] += 1
    weights = layer.weights[...]
    return weights.mean() if layer.mode == "mean" else weights.sum()


layer = Layer(jnp.ones(2), "mean")
nnx.jit(total)(layer)
print("calls after nnx.jit:", layer.calls[...])

jax.jit(total)(layer)  # Mistake: plain jit updates a copy.
print("calls after jax.jit:", layer.calls[...], "(should be 2)")
assert layer.calls[...] == 1
