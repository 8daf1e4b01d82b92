from dataclasses import dataclass, field

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Polynomial:
    weights: jax.Array
    bias: jax.Array
    powers: tuple[int, ...] = field(metadata={"static": True})


def create(start: jax.Array) -> Polynomial:
    return Polynomial(jnp.full(2, start), jnp.zeros(()), powers=(1, 2))


ensemble = jax.vmap(create)(jnp.arange(4.0))
print("weights:", ensemble.weights.shape)
print("bias:", ensemble.bias.shape)
print("powers:", ensemble.powers)
