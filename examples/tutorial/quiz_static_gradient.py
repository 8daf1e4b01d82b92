from dataclasses import dataclass, field

import jax


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Line:
    slope: float
    offset: float = field(metadata={"static": True})


def at_three(line: Line) -> float:
    return 3 * line.slope + line.offset


grads = jax.grad(at_three)(Line(slope=2.0, offset=10.0))
print("slope:", grads.slope)
print("offset:", grads.offset)
