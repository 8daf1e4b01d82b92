from dataclasses import dataclass

import jax
from jax.tree_util import register_dataclass


@dataclass(frozen=True)
class Pair:
    x: jax.Array
    y: jax.Array
    mode: str


# Mistake: y is in neither list.
try:
    register_dataclass(Pair, data_fields=["x"], meta_fields=["mode"])
except ValueError as error:
    print(f"{type(error).__name__}: {error}")
else:
    raise AssertionError("expected ValueError")

# Mistake: one list without the other.
try:
    register_dataclass(Pair, data_fields=["x", "y"])
except TypeError as error:
    print(f"{type(error).__name__}: {error}")
else:
    raise AssertionError("expected TypeError")
