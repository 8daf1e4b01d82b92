from dataclasses import dataclass, field

import jax
import jax.numpy as jnp

from pytree_check import check_pytree


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Layer:
    weights: jax.Array
    name: str  # Mistake: not marked static, so it is a leaf.
    # Mistake: a list can change in place.
    sizes: list[int] = field(metadata={"static": True})


findings = check_pytree({"layers": [Layer(jnp.ones(6), "head", sizes=[2, 3])]})
print(*findings, sep="\n\n")
assert [finding.code for finding in findings] == ["stale-static-data", "not-an-array"]
