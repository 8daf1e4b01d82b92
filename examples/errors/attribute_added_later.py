from dataclasses import dataclass
from typing import Any

import jax


@jax.tree_util.register_dataclass
@dataclass
class Top:
    mass: float


top: Any = Top(2.0)
top.spin = 3.0  # Mistake: spin is not a field.
try:
    jax.jit(lambda top: top.mass * top.spin)(top)
except AttributeError as error:
    print(f"{type(error).__name__}: {error}")
else:
    raise AssertionError("expected AttributeError")
