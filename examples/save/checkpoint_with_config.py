# pip install optax orbax-checkpoint
import dataclasses
import json
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import optax
import orbax.checkpoint as ocp


@dataclass(frozen=True)
class Config:
    sizes: tuple[int, int]
    activation: str
    learning_rate: float


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Model:
    weights: jax.Array
    config: Config = field(metadata={"static": True})


def initial_state(config: Config, seed: int = 0) -> dict[str, Any]:
    model = Model(jax.random.normal(jax.random.key(seed), config.sizes), config)
    return {"model": model, "optimizer": optax.adam(config.learning_rate).init(model)}


def save(folder: Path, state: dict[str, Any]) -> None:
    folder.mkdir(parents=True)
    config = dataclasses.asdict(state["model"].config)
    (folder / "config.json").write_text(json.dumps(config))
    with ocp.StandardCheckpointer() as saver:  # Leaving the block waits for the save.
        saver.save(folder.resolve() / "arrays", state)


def load(folder: Path) -> dict[str, Any]:
    stored = json.loads((folder / "config.json").read_text())
    # JSON turns tuples into lists. Static data needs them back as tuples.
    config = Config(**stored | {"sizes": tuple(stored["sizes"])})
    target = jax.eval_shape(lambda: initial_state(config))
    with ocp.StandardCheckpointer() as saver:
        return saver.restore(folder.resolve() / "arrays", target)


state = initial_state(Config((1, 2), "relu", learning_rate=0.1), seed=7)
with tempfile.TemporaryDirectory() as folder:
    save(Path(folder) / "step_0", state)
    restored = load(Path(folder) / "step_0")

same = jax.tree.all(jax.tree.map(jnp.array_equal, state, restored))
print("config:", restored["model"].config)
print("same structure and arrays:", same)
assert same
