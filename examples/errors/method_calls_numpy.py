from dataclasses import dataclass
from typing import Any

import jax
import numpy as np


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Vector:
    parts: Any

    def length(self) -> Any:
        return np.linalg.norm(self.parts)  # Mistake: NumPy needs real values.


vector = Vector(np.array([3.0, 4.0]))
print("eager:", vector.length())
try:
    jax.jit(Vector.length)(vector)
except jax.errors.TracerArrayConversionError as error:
    print(f"{type(error).__name__}: {str(error).splitlines()[0]}")
else:
    raise AssertionError("expected TracerArrayConversionError")
