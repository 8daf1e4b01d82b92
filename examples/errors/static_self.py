from dataclasses import dataclass
from functools import partial

import jax
import jax.numpy as jnp


@dataclass
class Scaler:
    factor: jax.Array

    @partial(jax.jit, static_argnums=0)  # Mistake: self holds an array.
    def apply(self, x: float) -> jax.Array:
        return self.factor * x


scaler = Scaler(jnp.array(2.0))
try:
    scaler.apply(3.0)
except ValueError as error:
    print(f"{type(error).__name__}: {str(error).splitlines()[0]}")
else:
    raise AssertionError("expected ValueError")
