from dataclasses import dataclass

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Model:
    weight: jax.Array
    depth: int  # Mistake: an integer setting left as a leaf.


def loss(model: Model) -> jax.Array:
    return model.depth * model.weight


model = Model(jnp.array(2.0), depth=3)
try:
    jax.grad(loss)(model)
except TypeError as error:
    print(f"{type(error).__name__}: {str(error).splitlines()[0]}")
else:
    raise AssertionError("expected TypeError")
