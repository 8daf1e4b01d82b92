from dataclasses import dataclass

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class State:
    weight: jax.Array
    step: jax.Array


state = State(jnp.array(2.0), step=jnp.array(7))
grads = jax.grad(lambda state: state.weight**2, allow_int=True)(state)

# Mistake: arithmetic on the gradient of an integer.
try:
    jax.tree.map(lambda value, grad: value - 0.1 * grad, state, grads)
except TypeError as error:
    print(f"{type(error).__name__}: {str(error).splitlines()[0]}")
else:
    raise AssertionError("expected TypeError")

try:
    jax.tree.map(jnp.add, state, grads)
except TypeError as error:
    print(f"{type(error).__name__}: {str(error).splitlines()[0]}")
else:
    raise AssertionError("expected TypeError")
