# pip install orbax-checkpoint
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import jax
import jax.numpy as jnp
import orbax.checkpoint as ocp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Power:
    weight: jax.Array
    power: int = field(metadata={"static": True})


with tempfile.TemporaryDirectory() as folder, ocp.StandardCheckpointer() as saver:
    path = Path(folder) / "model"
    saver.save(path, Power(jnp.array(5.0), power=2))
    saver.wait_until_finished()
    restored = saver.restore(path, Power(jnp.array(0.0), power=3))

print("weight:", restored.weight)
print("power:", restored.power)
