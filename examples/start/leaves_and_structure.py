import jax
import jax.numpy as jnp

tree = {"layer": [jnp.ones((2, 3)), jnp.zeros(3)], "scale": 0.5}

leaves, structure = jax.tree.flatten(tree)
print("number of leaves:", len(leaves))
print("structure:", structure)

rebuilt = jax.tree.unflatten(structure, ["w", "b", "s"])
print("rebuilt with other leaves:", rebuilt)
assert rebuilt == {"layer": ["w", "b"], "scale": "s"}
