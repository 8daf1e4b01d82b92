from collections.abc import Iterable
from typing import Any

import jax


class Point:
    def __init__(self, x: float, y: float) -> None:
        self.x, self.y = x, y


def unflatten(_: None, children: Iterable[float]) -> Any:
    return children  # Mistake: this is a tuple, not a Point.


jax.tree_util.register_pytree_node(Point, lambda p: ((p.x, p.y), None), unflatten)

total = jax.jit(lambda point: point.x + point.y)
try:
    total(Point(1.0, 2.0))
except AttributeError as error:
    print(f"{type(error).__name__}: {error}")
else:
    raise AssertionError("expected AttributeError")
