from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import jax
import numpy as np


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Box:
    value: Any
    tag: Any = field(metadata={"static": True})


def opening_words(action: Callable[[], Any]) -> str:
    try:
        action()
    except (TypeError, ValueError) as error:
        return f"{type(error).__name__}: {' '.join(str(error).split()[:7])} ..."
    return "no error"


a, b = Box(1.0, "a"), Box(1.0, "b")
read = jax.jit(lambda box: box.value)
mistakes: dict[str, Callable[[], Any]] = {
    "tree.map, static data differs": lambda: jax.tree.map(max, a, b),
    "cond, static data differs": lambda: jax.lax.cond(True, lambda: a, lambda: b),
    # Last, because it damages the caches.
    "jit, static array": lambda: [read(Box(1.0, np.ones(2))) for _ in range(2)],
}
for label, mistake in mistakes.items():
    print(f"{label}: {opening_words(mistake)}")
