import enum
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import jax


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Holder:
    value: Any = field(metadata={"static": True})


class Mode(enum.Enum):
    TRAIN = 1


@dataclass(frozen=True)
class FrozenConfig:
    depth: int


class PlainConfig:
    def __init__(self, depth: int) -> None:
        self.depth = depth


def count_traces(make_value: Callable[[], Any]) -> int:
    traces: list[Holder] = []
    function = jax.jit(lambda holder: traces.append(holder))
    for _ in range(3):
        function(Holder(make_value()))
    return len(traces)


counts = {
    "str": count_traces(lambda: "train"),
    "enum": count_traces(lambda: Mode.TRAIN),
    "tuple": count_traces(lambda: tuple(range(3))),
    "frozen dataclass": count_traces(lambda: FrozenConfig(2)),
    "plain object": count_traces(lambda: PlainConfig(2)),
    "fresh lambda": count_traces(lambda: lambda x: x),
    "fresh NaN": count_traces(lambda: float("nan")),
}
print("static value      traces in 3 calls")
for name, count in counts.items():
    print(f"{name:18}{count}")
assert list(counts.values()) == [1, 1, 1, 1, 3, 3, 3]
