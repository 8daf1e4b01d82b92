from dataclasses import dataclass

import jax


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Length:
    value: float


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Mass:
    value: float


equal = jax.tree.structure(Length(1.0)) == jax.tree.structure(Mass(1.0))
print("structure(Length) == structure(Mass):", equal)
