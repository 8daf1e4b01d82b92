from dataclasses import dataclass, field

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Model:
    weight: jax.Array
    depth: int = field(metadata={"static": True})


def loss(model: Model) -> jax.Array:
    return model.depth * model.weight


model = Model(jnp.array(2.0), depth=3)
print("gradient:", jax.grad(loss)(model).weight)
assert jax.grad(loss)(model).weight == 3
