from dataclasses import dataclass, field
from typing import Any, dataclass_transform

import jax
import jax.numpy as jnp


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Node:
    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        # This hook runs before any decorator, so it applies dataclass itself.
        jax.tree_util.register_dataclass(dataclass(frozen=True)(cls))


class Spring(Node):
    stiffness: jax.Array
    unit: str = field(metadata={"static": True})


class DampedSpring(Spring):
    damping: jax.Array


spring = DampedSpring(jnp.array(4.0), "N/m", jnp.array(0.5))
doubled = jax.jit(lambda tree: jax.tree.map(lambda leaf: 2 * leaf, tree))(spring)
print("type:", type(doubled).__name__)
print("fields:", doubled.stiffness, doubled.damping, doubled.unit)
assert type(doubled) is DampedSpring and doubled.damping == 1
