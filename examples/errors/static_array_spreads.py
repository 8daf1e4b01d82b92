from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Curve:
    heights: jax.Array
    ticks: Any = field(metadata={"static": True})


def make_scaler(factor: float) -> Callable[[Curve], jax.Array]:
    return jax.jit(lambda curve: factor * curve.heights)


double, triple = make_scaler(2.0), make_scaler(3.0)
double(Curve(jnp.ones(2), np.array([1.0, 2.0])))  # Mistake: an array.

valid = Curve(jnp.ones(2), "linear")
try:
    triple(valid)
except ValueError as error:
    print(f"{type(error).__name__}: {str(error).splitlines()[0]}")
else:
    raise AssertionError("expected ValueError")

jax.clear_caches()
print("after clear_caches:", triple(valid))
