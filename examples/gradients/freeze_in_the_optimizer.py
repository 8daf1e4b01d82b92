# pip install optax
from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
import optax


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Scaler:
    gain: Any
    mean: Any


labels = Scaler(gain="train", mean="freeze")
optimizer = optax.multi_transform(
    {"train": optax.adamw(0.1), "freeze": optax.set_to_zero()},
    lambda _: labels,  # Optax would call a bare instance if the class had __call__.
)

scaler = Scaler(gain=jnp.array(2.0), mean=jnp.array(1.0))
grads = jax.grad(lambda scaler: scaler.gain * (4.0 - scaler.mean))(scaler)
updates, _ = optimizer.update(grads, optimizer.init(scaler), scaler)
scaler = optax.apply_updates(scaler, updates)
print(f"gain: {scaler.gain:.2f}")
print(f"mean: {scaler.mean:.2f}")
assert scaler.gain < 2 and scaler.mean == 1
