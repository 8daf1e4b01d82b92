from dataclasses import dataclass

import jax


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Size:
    width: float
    height: float


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Shape:
    height: float
    width: float


size, shape = Size(width=1.0, height=2.0), Shape(width=3.0, height=4.0)
print("equal structures:", jax.tree.structure(size) == jax.tree.structure(shape))

# Mistake: the branches return different classes, and JAX does not notice.
picked = [jax.lax.cond(flag, lambda: size, lambda: shape) for flag in (True, False)]
for wanted, got in zip((size, shape), picked, strict=True):
    print(f"wanted {wanted}, got {type(got).__name__} with width {got.width}")
assert type(picked[0]) is type(picked[1])
