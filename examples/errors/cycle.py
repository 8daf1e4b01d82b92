from dataclasses import dataclass

import jax


@jax.tree_util.register_dataclass
@dataclass
class Joint:
    angle: float
    children: list["Joint"]
    parent: "Joint | None" = None


shoulder = Joint(0.5, [])
shoulder.children.append(Joint(0.25, [], parent=shoulder))  # Mistake: a cycle.

try:
    jax.tree.leaves(shoulder)
except (RecursionError, SystemError) as error:
    print(f"{type(error).__name__}: {error}")
else:
    raise AssertionError("expected RecursionError or SystemError")
