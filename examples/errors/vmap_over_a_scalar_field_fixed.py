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
prices = jax.vmap(gross, in_axes=(Order(prices=0, tax=None),))(orders)
print("prices:", prices)
assert prices.tolist() == [3, 6]
