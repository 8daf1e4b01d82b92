from dataclasses import dataclass, field

import jax
import jax.numpy as jnp
import numpy as np


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Curve:
    heights: jax.Array
    ticks: np.ndarray = field(metadata={"static": True})  # Mistake: an array.


@jax.jit
def moment(curve: Curve) -> jax.Array:
    return curve.heights @ curve.ticks


first = Curve(jnp.ones(2), np.array([1.0, 2.0]))
second = Curve(jnp.ones(2), np.array([1.0, 2.0]))
print("first call:", moment(first))
try:
    moment(second)
except ValueError as error:
    print(f"{type(error).__name__}: {str(error).splitlines()[0]}")
else:
    raise AssertionError("expected ValueError")

try:
    jax.tree.map(jnp.add, first, second)
except ValueError as error:
    print(f"{type(error).__name__}: {str(error).splitlines()[0]}")
else:
    raise AssertionError("expected ValueError")
