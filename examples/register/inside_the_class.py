from typing import Self

import jax
import jax.numpy as jnp

Children = tuple[jax.Array, jax.Array]


@jax.tree_util.register_pytree_node_class
class ModelInput:
    def __init__(self, tokens: jax.Array, mask: jax.Array, mode: str) -> None:
        self.tokens = tokens
        self.mask = mask
        self.mode = mode

    def tree_flatten(self) -> tuple[Children, str]:
        return (self.tokens, self.mask), self.mode

    @classmethod
    def tree_unflatten(cls, mode: str, children: Children) -> Self:
        return cls(*children, mode)


@jax.jit
def encode(inputs: ModelInput) -> jax.Array:
    print("  tracing for", inputs.mode)  # Runs only while JAX traces.
    return inputs.tokens * inputs.mask if inputs.mode == "masked" else inputs.tokens


masked = ModelInput(jnp.arange(3), jnp.array([1, 0, 1]), "masked")
print("masked:", encode(masked))
print("other mask:", encode(ModelInput(masked.tokens, jnp.array([0, 1, 0]), "masked")))
print("plain:", encode(ModelInput(masked.tokens, masked.mask, "plain")))
assert encode(masked).tolist() == [0, 0, 2]
