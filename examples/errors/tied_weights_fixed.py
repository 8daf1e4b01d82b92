from dataclasses import dataclass

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Autoencoder:
    encoder: jax.Array

    @property
    def decoder(self) -> jax.Array:
        return self.encoder


def loss(model: Autoencoder) -> jax.Array:
    return 2 * model.encoder + 3 * model.decoder


weight = jnp.array(1.0)
grads = jax.grad(loss)(Autoencoder(weight))
print("gradient:", grads.encoder)
assert grads.encoder == 5
