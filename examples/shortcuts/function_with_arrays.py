from collections.abc import Callable

import jax
from jax.tree_util import Partial


def line(slope: float, x: float) -> float:
    return slope * x


@jax.jit
def at_three(function: Callable[[float], float]) -> float:
    print("  tracing")
    return function(3.0)


print("slope 2:", at_three(Partial(line, 2.0)))
print("slope 5:", at_three(Partial(line, 5.0)))

gradient = jax.grad(lambda function: function(3.0))(Partial(line, 2.0))
print("gradient of the slope:", gradient.args[0])
assert gradient.args[0] == 3
