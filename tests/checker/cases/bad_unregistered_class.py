"""Camera holds arrays but was never registered, so JAX sees one opaque leaf."""

import jax.numpy as jnp


class Camera:
    def __init__(self, position, focal):
        self.position = position
        self.focal = focal


def make():
    return Camera(jnp.array([0.0, 1.0, 2.0]), jnp.array(35.0))
