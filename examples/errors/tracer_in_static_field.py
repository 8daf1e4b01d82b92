from dataclasses import dataclass, field
from typing import Any

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Stats:
    samples: jax.Array
    mean: Any = field(metadata={"static": True})  # Mistake: JAX computes it.


@jax.jit
def summarize(samples: jax.Array) -> Stats:
    return Stats(samples, samples.mean())


stats = summarize(jnp.array([1.0, 3.0]))
print("mean is a tracer:", isinstance(stats.mean, jax.core.Tracer))
try:
    print(stats.mean + 1)
except jax.errors.UnexpectedTracerError as error:
    print(f"{type(error).__name__}: {str(error).splitlines()[0]}")
else:
    raise AssertionError("expected UnexpectedTracerError")
