import dataclasses
from dataclasses import dataclass, field

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Ball:
    height: jax.Array
    speed: jax.Array
    planet: str = field(metadata={"static": True})


def fall(ball: Ball, _: None) -> tuple[Ball, Ball]:
    speed = ball.speed + {"earth": 10.0, "moon": 1.6}[ball.planet]
    ball = dataclasses.replace(ball, height=ball.height - speed, speed=speed)
    return ball, ball


start = Ball(jnp.array(100.0), jnp.array(0.0), "earth")
last, history = jax.lax.scan(fall, start, length=3)
print("last height:", last.height)
print("all heights:", history.height)
assert history.height.tolist() == [90, 70, 40]
