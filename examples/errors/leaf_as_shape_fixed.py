from dataclasses import dataclass, field

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Fill:
    value: jax.Array
    size: int = field(metadata={"static": True})


fill = Fill(jnp.array(7.0), size=3)
filled = jax.jit(lambda fill: fill.value * jnp.ones(fill.size))(fill)
print("filled:", filled)
assert filled.tolist() == [7, 7, 7]
