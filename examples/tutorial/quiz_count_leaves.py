from dataclasses import dataclass

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Polynomial:
    weights: jax.Array
    bias: jax.Array | None
    powers: tuple[int, ...]  # Not marked static this time.


model = Polynomial(jnp.zeros(3), None, powers=(1, 2, 3))
print("leaves:", len(jax.tree.leaves(model)))
