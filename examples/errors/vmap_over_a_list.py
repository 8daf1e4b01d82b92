from dataclasses import dataclass

import jax


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Record:
    price: float


def with_tax(record: Record) -> float:
    return 1.5 * record.price


records = [Record(2.0), Record(4.0)]
# Mistake: vmap maps over array axes, not over list items.
try:
    jax.vmap(with_tax)(records)
except ValueError as error:
    print(f"{type(error).__name__}: {str(error).splitlines()[0]}")
else:
    raise AssertionError("expected ValueError")
