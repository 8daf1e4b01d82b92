from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp

seen: set[str] = set()


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Spy:
    value: jax.Array

    def __post_init__(self) -> None:
        if isinstance(self.value, jax.core.Tracer):
            seen.add("tracer")
        elif isinstance(self.value, jax.Array):
            seen.add("array")
        else:
            seen.add(type(self.value).__name__)


spy = Spy(jnp.ones(2))
operations: dict[str, Callable[[], Any]] = {
    "jit": lambda: jax.jit(lambda s: s)(spy),
    "grad": lambda: jax.grad(lambda s: s.value.sum())(spy),
    "vmap": lambda: jax.vmap(lambda s: s)(spy),
    "scan": lambda: jax.lax.scan(lambda s, _: (s, None), spy, length=1),
    "cond": lambda: jax.lax.cond(True, lambda s: s, lambda s: s, spy),
    "jacobian": lambda: jax.jacobian(lambda s: s)(spy),
    "eval_shape": lambda: jax.eval_shape(lambda s: s, spy),
    "lower": lambda: jax.jit(lambda s: s).lower(spy),
    "tree.map(str)": lambda: jax.tree.map(str, spy),
}
for name, operation in operations.items():
    seen.clear()
    operation()
    print(f"{name}: {', '.join(sorted(seen))}")
