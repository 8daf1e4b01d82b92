from dataclasses import dataclass

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Dropout:
    x: jax.Array
    training: bool  # Mistake: it picks a Python branch, but is a leaf.


@jax.jit
def apply(layer: Dropout) -> jax.Array:
    return layer.x / 2 if layer.training else layer.x


layer = Dropout(jnp.array(4.0), training=True)
try:
    apply(layer)
except jax.errors.TracerBoolConversionError as error:
    print(f"{type(error).__name__}: {str(error).splitlines()[0]}")
else:
    raise AssertionError("expected TracerBoolConversionError")
