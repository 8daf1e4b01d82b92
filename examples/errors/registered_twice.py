from argparse import Namespace

import jax


def register_namespace() -> None:
    jax.tree_util.register_pytree_node(
        Namespace,
        lambda space: ((vars(space),), None),
        lambda _, children: Namespace(**dict(*children)),
    )


register_namespace()
# Mistake: a second call, as when a notebook cell runs again.
try:
    register_namespace()
except ValueError as error:
    print(f"{type(error).__name__}: {error}")
else:
    raise AssertionError("expected ValueError")
