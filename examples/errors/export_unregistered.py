# pip install flatbuffers
from dataclasses import dataclass

import jax
import jax.numpy as jnp
from jax import export


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Point:
    x: jax.Array


point = Point(jnp.array(3.0))
exported = export.export(jax.jit(lambda point: 2 * point.x))(point)
# Mistake: Point is a pytree, but has no serialized name.
try:
    exported.serialize()
except ValueError as error:
    print(f"{type(error).__name__}: {error}")
else:
    raise AssertionError("expected ValueError")
