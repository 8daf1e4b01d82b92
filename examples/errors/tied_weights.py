from dataclasses import dataclass

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Autoencoder:
    encoder: jax.Array
    decoder: jax.Array


def loss(model: Autoencoder) -> jax.Array:
    return 2 * model.encoder + 3 * model.decoder


weight = jnp.array(1.0)
grads = jax.grad(loss)(Autoencoder(weight, weight))  # Mistake: stored twice.
print("gradients:", grads.encoder, grads.decoder)
assert (grads.encoder, grads.decoder) == (2, 3)
