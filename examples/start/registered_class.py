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


jax.tree_util.register_dataclass(
    SampleBatch, data_fields=["features", "labels"], meta_fields=["kind"]
)

batch = SampleBatch(jnp.ones((2, 3)), jnp.zeros(2), "train")
print("leaf shapes:", [leaf.shape for leaf in jax.tree.leaves(batch)])
print("mean loss:", mean_loss(batch))
assert mean_loss(batch) == 1.0
