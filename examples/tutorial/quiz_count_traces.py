from dataclasses import dataclass, field

import jax


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Power:
    weight: float
    power: int = field(metadata={"static": True})


@jax.jit
def at_two(model: Power) -> float:
    print("tracing for power", model.power)
    return model.weight * 2**model.power


for model in (Power(1.0, 2), Power(5.0, 2), Power(5.0, 3), Power(7.0, 2)):
    at_two(model)
