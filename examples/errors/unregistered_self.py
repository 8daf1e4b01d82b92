from dataclasses import dataclass

import jax
import jax.numpy as jnp


# Mistake: a dataclass is not a pytree until it is registered.
@dataclass(frozen=True)
class Lens:
    focal: jax.Array

    @jax.jit
    def magnify(self, factor: float) -> jax.Array:
        return self.focal * factor


lens = Lens(jnp.array(35.0))
try:
    lens.magnify(2.0)
except TypeError as error:
    print(f"{type(error).__name__}: {error}")
else:
    raise AssertionError("expected TypeError")

try:
    jax.grad(lambda lens: lens.focal)(lens)
except TypeError as error:
    print(f"{type(error).__name__}: {error}")
else:
    raise AssertionError("expected TypeError")
