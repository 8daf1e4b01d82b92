from dataclasses import dataclass

import jax


@jax.tree_util.register_dataclass
@dataclass
class Amplifier:
    gain: float

    def apply(self, x: float) -> float:
        return self.gain * x


amplifier = Amplifier(gain=2.0)
bound = jax.jit(amplifier.apply)  # Mistake: self is captured, not passed.
unbound = jax.jit(Amplifier.apply)
bound(1.0)

amplifier.gain = 10.0
print("jit of the bound method:", bound(1.0), "(should be 10.0)")
print("self as an argument:", unbound(amplifier, 1.0))
assert bound(1.0) == 2 and unbound(amplifier, 1.0) == 10
