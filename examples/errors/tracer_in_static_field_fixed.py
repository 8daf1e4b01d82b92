from dataclasses import dataclass

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Stats:
    samples: jax.Array
    mean: jax.Array


@jax.jit
def summarize(samples: jax.Array) -> Stats:
    return Stats(samples, samples.mean())


stats = summarize(jnp.array([1.0, 3.0]))
print("mean:", stats.mean)
assert stats.mean + 1 == 3
