from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass
class Track:
    points: Any

    def __post_init__(self) -> None:  # Mistake: JAX runs this with placeholders.
        self.points = jnp.asarray(self.points)


def reverse(track: Track) -> Track:
    return Track(track.points[::-1])


track = Track([1.0, 2.0])
print("jit:", jax.jit(reverse)(track).points)
try:
    jax.eval_shape(reverse, track)
except TypeError as error:
    print(f"{type(error).__name__}: {str(error).splitlines()[0]}")
else:
    raise AssertionError("expected TypeError")

try:
    jax.jit(reverse).lower(track)
except TypeError as error:
    print(f"{type(error).__name__}: {str(error).splitlines()[0]}")
else:
    raise AssertionError("expected TypeError")
