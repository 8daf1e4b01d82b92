from dataclasses import dataclass

import jax


@jax.tree_util.register_dataclass
@dataclass
class Timer:
    seconds: float

    def __post_init__(self) -> None:  # Mistake: it runs on every rebuild.
        self.seconds = self.seconds * 60


def read(timer: Timer) -> float:
    return timer.seconds


timer = Timer(2.0)
print("eager:", read(timer))
print("jit:", jax.jit(read)(timer))
print("gradient:", jax.grad(read)(timer).seconds)
assert jax.jit(read)(timer) == 7200
