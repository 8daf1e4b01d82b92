from dataclasses import dataclass

import jax


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class History:
    loss: float
    earlier: "History | None"  # Mistake: one more level for every step.


history = None
for _ in range(20_000):
    history = History(0.5, history)

try:
    jax.tree.leaves(history)
except (RecursionError, SystemError) as error:
    print(f"{type(error).__name__}: {error}")
else:
    raise AssertionError("expected RecursionError or SystemError")
