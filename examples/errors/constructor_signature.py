from dataclasses import dataclass

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Axis:
    ticks: jax.Array

    def __init__(self, count: int) -> None:  # Mistake: JAX calls Axis(ticks=...).
        object.__setattr__(self, "ticks", jnp.arange(count))


last = jax.jit(lambda axis: axis.ticks[-1])
axis = Axis(3)
try:
    last(axis)
except TypeError as error:
    print(f"{type(error).__name__}: {error}")
else:
    raise AssertionError("expected TypeError")
