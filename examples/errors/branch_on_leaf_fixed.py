from dataclasses import dataclass, field

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Dropout:
    x: jax.Array
    training: bool = field(metadata={"static": True})


@jax.jit
def apply(layer: Dropout) -> jax.Array:
    return layer.x / 2 if layer.training else layer.x


layer = Dropout(jnp.array(4.0), training=True)
print("result:", apply(layer))
assert apply(layer) == 2
