from dataclasses import dataclass

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class State:
    total: jax.Array
    step: int


def advance(state: State) -> State:
    return State(state.total + 2, state.step + 1)


start = State(jnp.array(0.0), step=0)
scanned, _ = jax.lax.scan(lambda state, _: (advance(state), None), start, length=3)
looped = jax.lax.while_loop(lambda state: state.total < 6, advance, start)
print("steps:", scanned.step, looped.step)
assert scanned.step == looped.step == 3
