from dataclasses import dataclass

import jax
import jax.numpy as jnp


@dataclass
class Mask:  # Mistake: only the outer class is registered.
    values: jax.Array


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class ModelInput:
    tokens: jax.Array
    mask: Mask


inputs = ModelInput(jnp.arange(3), Mask(jnp.ones(3)))
for path, leaf in jax.tree.leaves_with_path(inputs):
    kind = "array" if isinstance(leaf, jax.Array) else type(leaf).__name__
    print(f"{jax.tree_util.keystr(path)}: {kind}")
assert jax.tree.leaves(inputs)[1] is inputs.mask
