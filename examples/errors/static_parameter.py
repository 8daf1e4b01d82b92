from dataclasses import dataclass, field

import jax


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Line:
    slope: float
    # Mistake: a parameter marked static.
    offset: float = field(metadata={"static": True})


grads = jax.grad(lambda line: 3 * line.slope + line.offset)(Line(2.0, offset=10.0))
print("gradient of offset:", grads.offset)
assert grads.offset == 10
