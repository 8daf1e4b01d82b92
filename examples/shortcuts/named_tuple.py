from typing import NamedTuple

import jax
import jax.numpy as jnp


class Gaussian(NamedTuple):
    mean: jax.Array
    std: jax.Array


def score(gaussian: Gaussian) -> jax.Array:
    return gaussian.mean / gaussian.std


gaussian = Gaussian(jnp.array(4.0), jnp.array(2.0))
grads = jax.jit(jax.grad(score))(gaussian)
print(f"{type(grads).__name__}: mean {grads.mean}, std {grads.std}")
print("with another std:", score(gaussian._replace(std=jnp.array(8.0))))
assert grads == (0.5, -1.0)
