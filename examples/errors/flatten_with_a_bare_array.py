import jax
import jax.numpy as jnp


class Signal:
    def __init__(self, samples: jax.Array) -> None:
        self.samples = samples


jax.tree_util.register_pytree_node(
    Signal,
    lambda signal: (signal.samples, None),  # Mistake: should be (signal.samples,).
    lambda _, children: Signal(*children),
)

leaves = jax.tree.leaves(Signal(jnp.ones(3)))
print("leaves:", len(leaves), "(should be 1)")
assert len(leaves) == 3
try:
    jax.tree.leaves(Signal(jnp.array(1.0)))
except TypeError as error:
    print(f"{type(error).__name__}: {str(error).splitlines()[0]}")
else:
    raise AssertionError("expected TypeError")
