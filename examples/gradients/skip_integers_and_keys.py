from dataclasses import dataclass

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class State:
    weights: jax.Array
    step: jax.Array
    key: jax.Array


def loss(state: State) -> jax.Array:
    return jnp.sum(state.weights**2)


def descend(value: jax.Array, grad: jax.Array) -> jax.Array:
    return value if grad.dtype == jax.dtypes.float0 else value - 0.25 * grad


state = State(jnp.array([1.0, 2.0]), jnp.array(7), jax.random.key(0))
grads = jax.grad(loss, allow_int=True)(state)
print("step's gradient is float0:", grads.step.dtype == jax.dtypes.float0)
print("key's gradient is float0:", grads.key.dtype == jax.dtypes.float0)

state = jax.tree.map(descend, state, grads)
print("weights:", state.weights, "step:", state.step)
assert state.weights.tolist() == [0.5, 1.0] and state.step == 7
