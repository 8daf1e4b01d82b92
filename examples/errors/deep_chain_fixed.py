from dataclasses import dataclass

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class History:
    losses: jax.Array


history = History(jnp.full(20_000, 0.5))

print("leaves:", len(jax.tree.leaves(history)))
assert len(jax.tree.leaves(history)) == 1
