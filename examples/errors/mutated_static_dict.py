from dataclasses import dataclass, field

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Amplifier:
    signal: jax.Array
    options: dict[str, float] = field(metadata={"static": True})


@jax.jit
def output(amplifier: Amplifier) -> jax.Array:
    return amplifier.signal * amplifier.options["gain"]


amplifier = Amplifier(jnp.array(1.0), {"gain": 2.0})
print("gain 2:", output(amplifier))
amplifier.options["gain"] = 10.0  # Mistake: this also edits the cache key.
print("gain 10:", output(amplifier))
assert output(amplifier) == 2
