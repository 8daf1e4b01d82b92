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


noise = Noise(jnp.array(1.0), level=0.5)
print("result:", apply(noise))
assert apply(noise) == 1.5
