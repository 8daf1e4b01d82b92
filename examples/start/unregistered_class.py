import jax
import jax.numpy as jnp


class SampleBatch:
    def __init__(self, features: jax.Array, labels: jax.Array, kind: str) -> None:
        self.features = features
        self.labels = labels
        self.kind = kind


@jax.jit
def mean_loss(batch: SampleBatch) -> jax.Array:
    return batch.features.mean() + batch.labels.mean()


batch = SampleBatch(jnp.ones((2, 3)), jnp.zeros(2), "train")
print("leaves:", jax.tree.leaves(batch))
assert jax.tree.leaves(batch) == [batch]

# Mistake: SampleBatch was never registered.
try:
    mean_loss(batch)
except TypeError as error:
    print(f"{type(error).__name__}: {error}")
else:
    raise AssertionError("expected TypeError")
