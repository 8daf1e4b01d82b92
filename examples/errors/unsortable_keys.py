import enum

import jax


class Split(enum.Enum):  # Mistake: plain Enum members have no order.
    TRAIN = "train"
    TEST = "test"


losses = {Split.TRAIN: 0.25, Split.TEST: 0.5}
try:
    jax.tree.leaves(losses)
except ValueError as error:
    print(f"{type(error).__name__}: {error}")
else:
    raise AssertionError("expected ValueError")
