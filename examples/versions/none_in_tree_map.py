from typing import Any

import jax


def second(_: Any, value: Any) -> Any:
    return value


for first, other in ((None, 2.0), (2.0, None)):
    try:
        result = repr(jax.tree.map(second, first, other))
    except ValueError as error:
        result = f"ValueError: {str(error).splitlines()[0]}"
    print(f"tree.map(second, {first}, {other}): {result}")
