"""register_static makes the whole frozen object static, so having no leaves is
intended.
"""

import dataclasses

from jax import tree_util


@tree_util.register_static
@dataclasses.dataclass(frozen=True)
class Units:
    length: str
    digits: int


def make():
    return Units("metre", 3)
