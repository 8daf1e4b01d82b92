from dataclasses import dataclass, field
from typing import Any

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Line:
    w: Any
    b: Any
    name: str = field(metadata={"static": True})


lines = Line(w=jnp.ones(2), b=jnp.ones(3), name="a")
prefixes = {
    "Line(0, None), same static data": Line(0, None, "a"),
    "Line(0, None), other static data": Line(0, None, "z"),
    "(0, None)": (0, None),
    "dict(w=0, b=None)": {"w": 0, "b": None},
}
for label, axes in prefixes.items():
    try:
        mapped = jax.vmap(lambda line: line.w.sum(), in_axes=(axes,))(lines)
    except ValueError:
        print(f"{label}: ValueError")
    else:
        print(f"{label}: maps {'w' if len(mapped) == len(lines.w) else 'b'}")
