from dataclasses import dataclass, field

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Layer:
    weights: jax.Array  # Dynamic: JAX traces it.
    mode: str = field(metadata={"static": True})  # Static: stays a str.


@jax.jit
def total(layer: Layer) -> jax.Array:
    return layer.weights.mean() if layer.mode == "mean" else layer.weights.sum()


layer = Layer(jnp.ones(2), "mean")
print("gradient:", jax.grad(total)(layer).weights)
