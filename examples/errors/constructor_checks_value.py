from dataclasses import dataclass

import jax


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Ball:
    radius: float

    def __post_init__(self) -> None:  # Mistake: JAX runs this with a tracer.
        if self.radius <= 0:
            raise ValueError("the radius must be positive")


diameter = jax.jit(lambda ball: 2 * ball.radius)
ball = Ball(3.0)
try:
    diameter(ball)
except jax.errors.TracerBoolConversionError as error:
    print(f"{type(error).__name__}: {str(error).splitlines()[0]}")
else:
    raise AssertionError("expected TracerBoolConversionError")
