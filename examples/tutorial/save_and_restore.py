# pip install orbax-checkpoint
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import jax
import jax.numpy as jnp
import orbax.checkpoint as ocp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Polynomial:
    weights: jax.Array
    bias: jax.Array
    powers: tuple[int, ...] = field(metadata={"static": True})


def predict(model: Polynomial, x: jax.Array) -> jax.Array:
    terms = jnp.stack([x**power for power in model.powers], axis=-1)
    return terms @ model.weights + model.bias


x = jnp.linspace(-1, 1, 5)
model = Polynomial(jnp.array([2.0, -4.0]), jnp.array(1.0), powers=(1, 2))

with tempfile.TemporaryDirectory() as folder, ocp.StandardCheckpointer() as saver:
    path = Path(folder) / "model"
    saver.save(path, model)
    saver.wait_until_finished()  # Saving goes on in the background.

    target = Polynomial(jnp.zeros(2), jnp.zeros(()), powers=(1, 2))
    restored = saver.restore(path, target)

print("restored:", restored.weights, restored.bias, restored.powers)
assert jnp.array_equal(predict(restored, x), predict(model, x))
