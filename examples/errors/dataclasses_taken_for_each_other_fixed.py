from dataclasses import dataclass, field

import jax


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Size:
    width: float
    height: float
    tag: str = field(default="Size", repr=False, metadata={"static": True})


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Shape:
    height: float
    width: float
    tag: str = field(default="Shape", repr=False, metadata={"static": True})


size, shape = Size(width=1.0, height=2.0), Shape(width=3.0, height=4.0)
print("equal structures:", jax.tree.structure(size) == jax.tree.structure(shape))

try:
    jax.lax.cond(False, lambda: size, lambda: shape)
except TypeError as error:
    print(f"{type(error).__name__}: {str(error).splitlines()[0]}")
else:
    raise AssertionError("expected TypeError")
assert jax.tree.structure(size) != jax.tree.structure(shape)
