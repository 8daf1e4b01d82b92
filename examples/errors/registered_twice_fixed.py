from argparse import Namespace

import jax


def register_namespace() -> None:
    if not jax.tree_util.all_leaves([Namespace()]):
        return  # JAX already looks inside it.
    jax.tree_util.register_pytree_node(
        Namespace,
        lambda space: ((vars(space),), None),
        lambda _, children: Namespace(**dict(*children)),
    )


register_namespace()
register_namespace()
print("leaves:", jax.tree.leaves(Namespace(rate=0.5)))
assert jax.tree.leaves(Namespace(rate=0.5)) == [0.5]
