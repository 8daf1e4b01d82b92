# pip install optax
from dataclasses import dataclass, field

import jax
import jax.numpy as jnp
import optax


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Polynomial:
    weights: jax.Array
    bias: jax.Array
    powers: tuple[int, ...] = field(metadata={"static": True})


model = Polynomial(jnp.zeros(2), jnp.zeros(()), powers=(1, 2))
state = optax.sgd(learning_rate=0.2, momentum=0.8).init(model)

momentum = optax.tree_utils.tree_get(state, "trace")  # Optax's name for it.
print("momentum is stored in a:", type(momentum).__name__)
print("leaves in the whole state:", len(jax.tree.leaves(state)))
