from collections.abc import Iterable
from typing import Any

import jax


class Point:
    def __init__(self, x: float, y: float) -> None:
        self.x, self.y = x, y


def unflatten(_: None, children: Iterable[float]) -> Any:
    return Point(*children)


jax.tree_util.register_pytree_node(Point, lambda p: ((p.x, p.y), None), unflatten)

total = jax.jit(lambda point: point.x + point.y)
print("total:", total(Point(1.0, 2.0)))
assert total(Point(1.0, 2.0)) == 3
