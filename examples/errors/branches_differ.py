from dataclasses import dataclass, field

import jax


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Result:
    value: float
    ok: bool = field(metadata={"static": True})  # Mistake: it depends on the branch.


def invert(x: float) -> Result:
    return jax.lax.cond(x != 0, lambda: Result(1 / x, True), lambda: Result(0.0, False))


try:
    jax.jit(invert)(4.0)
except TypeError as error:
    print(f"{type(error).__name__}: {error}")
else:
    raise AssertionError("expected TypeError")
