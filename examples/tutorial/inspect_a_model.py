from dataclasses import dataclass, field

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Polynomial:
    weights: jax.Array
    bias: jax.Array
    powers: tuple[int, ...] = field(metadata={"static": True})


model = Polynomial(jnp.zeros(2), jnp.zeros(()), powers=(1, 2))

for path, leaf in jax.tree.leaves_with_path(model):
    print(f"{jax.tree_util.keystr(path)}: shape {leaf.shape}")

shifted = jax.tree.map(lambda leaf: leaf + 1, model)
print("shifted:", shifted.weights, shifted.bias, shifted.powers)
assert shifted.bias == 1 and shifted.powers == (1, 2) and model.bias == 0
