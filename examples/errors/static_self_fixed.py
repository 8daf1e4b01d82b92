from dataclasses import dataclass

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass
class Scaler:
    factor: jax.Array

    @jax.jit
    def apply(self, x: float) -> jax.Array:
        return self.factor * x


scaler = Scaler(jnp.array(2.0))
print("result:", scaler.apply(3.0))
assert scaler.apply(3.0) == 6
