from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Vector:
    parts: Any

    def length(self) -> Any:
        return jnp.linalg.norm(self.parts)


vector = Vector(np.array([3.0, 4.0]))
print("eager:", vector.length())
print("jit:", jax.jit(Vector.length)(vector))
assert jax.jit(Vector.length)(vector) == 5
