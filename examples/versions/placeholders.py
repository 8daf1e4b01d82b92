from dataclasses import dataclass

import jax
import jax.numpy as jnp

seen: set[str] = set()


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Spy:
    value: jax.Array

    def __post_init__(self) -> None:
        if not isinstance(self.value, jax.Array | jax.core.Tracer):
            seen.add(type(self.value).__name__)


for transform in (jax.vmap, jax.jit):
    seen.clear()
    transform(lambda spy: spy)(Spy(jnp.ones(2)))
    print(f"{transform.__name__}: {', '.join(sorted(seen)) or 'no placeholder'}")
