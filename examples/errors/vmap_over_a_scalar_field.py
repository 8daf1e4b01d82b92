from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Order:
    prices: Any
    tax: Any


def gross(order: Order) -> jax.Array:
    return order.prices * order.tax


orders = Order(prices=jnp.array([2.0, 4.0]), tax=1.5)
# Mistake: tax has no batch axis.
try:
    jax.vmap(gross)(orders)
except ValueError as error:
    print(f"{type(error).__name__}: {str(error).splitlines()[0]}")
else:
    raise AssertionError("expected ValueError")
