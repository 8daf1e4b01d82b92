from dataclasses import dataclass

import jax


@jax.tree_util.register_dataclass
@dataclass
class Counter:
    count: int

    @jax.jit
    def increment(self) -> None:
        self.count += 1  # Mistake: self is a copy.


counter = Counter(0)
counter.increment()
print("count:", counter.count)
assert counter.count == 0
