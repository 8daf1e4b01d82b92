# pip install flax
from dataclasses import field

import jax
import jax.numpy as jnp
from flax import struct


class Layer(struct.PyTreeNode):
    weights: jax.Array
    mode: str = struct.field(pytree_node=False)


def total(layer: Layer) -> jax.Array:
    return layer.weights.mean() if layer.mode == "mean" else layer.weights.sum()


layer = Layer(jnp.ones(2), "mean")
print("gradient:", jax.jit(jax.grad(total))(layer).weights)
print("summed:", total(layer.replace(mode="sum")))


class Mismarked(struct.PyTreeNode):
    # Mistake: Flax ignores JAX's own marker.
    mode: str = field(metadata={"static": True})


leaves = jax.tree.leaves(Mismarked("mean"))
print("leaves with JAX's marker:", leaves)
assert len(jax.tree.leaves(layer)) == 1 and leaves == ["mean"]
