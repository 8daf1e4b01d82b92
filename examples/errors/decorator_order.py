from dataclasses import dataclass

import jax

try:

    @dataclass(frozen=True)
    @jax.tree_util.register_dataclass  # Mistake: not a dataclass yet.
    class Point:
        x: jax.Array

except TypeError as error:
    print(f"{type(error).__name__}: {error}")
else:
    raise AssertionError("expected TypeError")
