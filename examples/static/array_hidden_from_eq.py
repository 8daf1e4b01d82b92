from dataclasses import dataclass, field

import jax
import jax.numpy as jnp
import numpy as np


@dataclass(frozen=True)
class Kernel:
    # Mistake: == ignores the array, so all kernels are equal.
    taps: np.ndarray = field(compare=False)


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Filter:
    signal: jax.Array
    kernel: Kernel = field(metadata={"static": True})


@jax.jit
def respond(filter: Filter) -> jax.Array:
    return filter.signal @ filter.kernel.taps


weak = respond(Filter(jnp.ones(2), Kernel(np.array([1.0, 1.0]))))
strong = respond(Filter(jnp.ones(2), Kernel(np.array([10.0, 10.0]))))
print("weak kernel:", weak)
print("strong kernel:", strong, "(should be 20.0)")
assert strong == 2.0
