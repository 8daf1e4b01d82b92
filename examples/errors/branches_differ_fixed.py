from dataclasses import dataclass

import jax


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Result:
    value: float
    ok: bool


def invert(x: float) -> Result:
    return jax.lax.cond(x != 0, lambda: Result(1 / x, True), lambda: Result(0.0, False))


result = jax.jit(invert)(4.0)
print("result:", result.value, result.ok)
assert result.value == 0.25 and result.ok
