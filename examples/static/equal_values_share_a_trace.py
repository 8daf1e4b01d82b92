from dataclasses import dataclass, field

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Scaled:
    counts: jax.Array
    factor: float = field(metadata={"static": True})


def apply(scaled: Scaled) -> jax.Array:
    return scaled.counts * scaled.factor


counts = jnp.array([1, 2])
jitted = jax.jit(apply)
for factor in (1, 1.0, True):  # Mistake: equal values of different types.
    scaled = Scaled(counts, factor)
    eager, compiled = apply(scaled).dtype, jitted(scaled).dtype
    print(f"factor {factor!s:5} eager {eager!s:8} jit {compiled}")
    assert compiled == jnp.int32
