import pkgutil

for name in (
    "jax.tree.map_with_path",
    "jax.tree.broadcast",
    "jax.tree.static",
    "jax.tree_util.is_tree_node",
    "jax.tree_util.flatten_one_level",
):
    try:
        pkgutil.resolve_name(name)
    except AttributeError:
        print(f"{name}: missing")
    else:
        print(f"{name}: present")
