import dataclasses
import json
from dataclasses import dataclass, field

import jax
import jax.numpy as jnp


@dataclass(frozen=True)
class Config:
    activation: str
    repeats: int


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Block:
    scale: jax.Array
    config: Config = field(metadata={"static": True})


@jax.jit
def apply(block: Block, x: jax.Array) -> jax.Array:
    for _ in range(block.config.repeats):
        x = getattr(jax.nn, block.config.activation)(block.scale * x)
    return x


settings = json.loads('{"activation": "relu", "repeats": 2}')
block = Block(jnp.array(2.0), Config(**settings))
deeper = Block(block.scale, dataclasses.replace(block.config, repeats=3))

x = jnp.array(1.0)
print("2 repeats:", apply(block, x))
print("3 repeats:", apply(deeper, x))
assert (apply(block, x), apply(deeper, x)) == (4, 8)
