from dataclasses import dataclass

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Layer:
    weights: jax.Array
    bias: jax.Array | None


@jax.jit
def total(layer: Layer) -> jax.Array:
    if layer.bias is None:  # Fine under jit: None is never traced.
        return layer.weights.sum()
    return layer.weights.sum() + layer.bias


plain = Layer(jnp.ones(2), None)
biased = Layer(jnp.ones(2), jnp.array(0.5))
print("totals:", total(plain), total(biased))
print("same structure:", jax.tree.structure(plain) == jax.tree.structure(biased))

with_none = jax.tree.leaves(plain, is_leaf=lambda value: value is None)
print("leaves:", len(jax.tree.leaves(plain)))
print("leaves, counting None:", len(with_none))
assert len(jax.tree.leaves(plain)) == 1 and len(with_none) == 2
