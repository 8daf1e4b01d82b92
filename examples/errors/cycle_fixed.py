from dataclasses import dataclass

import jax


@jax.tree_util.register_dataclass
@dataclass
class Joint:
    angle: float
    children: list["Joint"]


shoulder = Joint(0.5, [])
shoulder.children.append(Joint(0.25, []))

print("leaves:", jax.tree.leaves(shoulder))
assert jax.tree.leaves(shoulder) == [0.5, 0.25]
