from dataclasses import dataclass

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Fill:
    value: jax.Array
    size: int  # Mistake: it sets a shape, but is a leaf.


fill = Fill(jnp.array(7.0), size=3)
try:
    jax.jit(lambda fill: fill.value * jnp.ones(fill.size))(fill)
except TypeError as error:
    print(f"{type(error).__name__}: {str(error).splitlines()[0]}")
else:
    raise AssertionError("expected TypeError")

try:
    jax.jit(lambda fill: jnp.arange(fill.size))(fill)
except jax.errors.ConcretizationTypeError as error:
    print(f"{type(error).__name__}: {str(error).splitlines()[0]}")
else:
    raise AssertionError("expected ConcretizationTypeError")

try:
    jax.jit(lambda fill: [fill.value for _ in range(fill.size)])(fill)
except jax.errors.TracerIntegerConversionError as error:
    print(f"{type(error).__name__}: {str(error).splitlines()[0]}")
else:
    raise AssertionError("expected TracerIntegerConversionError")
