from dataclasses import dataclass, field
from typing import Any

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Noise:
    x: jax.Array
    level: Any = field(metadata={"static": True})


@jax.jit
def apply(noise: Noise) -> jax.Array:
    return noise.x + noise.level if noise.level > 0 else noise.x


noise = Noise(jnp.array(1.0), level=jnp.array(0.5))  # Mistake: a JAX scalar.
try:
    apply(noise)
except jax.errors.TracerBoolConversionError as error:
    print(f"{type(error).__name__}: {str(error).splitlines()[0]}")
else:
    raise AssertionError("expected TracerBoolConversionError")
