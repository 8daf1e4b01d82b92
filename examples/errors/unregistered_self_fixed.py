from dataclasses import dataclass

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Lens:
    focal: jax.Array

    @jax.jit
    def magnify(self, factor: float) -> jax.Array:
        return self.focal * factor


lens = Lens(jnp.array(35.0))
print("magnified:", lens.magnify(2.0))
assert lens.magnify(2.0) == 70 and jax.grad(lambda lens: lens.focal)(lens).focal == 1
