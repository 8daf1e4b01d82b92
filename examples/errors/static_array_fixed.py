from dataclasses import dataclass

import jax
import jax.numpy as jnp
import numpy as np


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Curve:
    heights: jax.Array
    ticks: np.ndarray


@jax.jit
def moment(curve: Curve) -> jax.Array:
    return curve.heights @ curve.ticks


first = Curve(jnp.ones(2), np.array([1.0, 2.0]))
second = Curve(jnp.ones(2), np.array([1.0, 2.0]))
print("first call:", moment(first))
print("second call:", moment(second))
assert moment(second) == 3
