import dataclasses
from dataclasses import dataclass, field

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Model:
    weight: float
    mode: str = field(metadata={"static": True})


model = Model(2.0, "train")
update = dataclasses.replace(model, weight=0.5)
updated = jax.tree.map(jnp.add, model, update)
print("weight:", updated.weight)
assert updated.weight == 2.5
