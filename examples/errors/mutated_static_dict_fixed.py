import dataclasses
from dataclasses import dataclass, field

import jax
import jax.numpy as jnp


@dataclass(frozen=True)
class Options:
    gain: float


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Amplifier:
    signal: jax.Array
    options: Options = field(metadata={"static": True})


@jax.jit
def output(amplifier: Amplifier) -> jax.Array:
    return amplifier.signal * amplifier.options.gain


amplifier = Amplifier(jnp.array(1.0), Options(gain=2.0))
print("gain 2:", output(amplifier))
amplifier = dataclasses.replace(amplifier, options=Options(gain=10.0))
print("gain 10:", output(amplifier))
assert output(amplifier) == 10
