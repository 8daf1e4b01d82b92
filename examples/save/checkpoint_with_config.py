# pip install orbax-checkpoint
import dataclasses
import json
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import jax
import jax.numpy as jnp
import orbax.checkpoint as ocp


@dataclass(frozen=True)
class Config:
    sizes: tuple[int, int]
    activation: str


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Model:
    weights: jax.Array
    config: Config = field(metadata={"static": True})


def create(config: Config) -> Model:
    return Model(jnp.zeros(config.sizes), config)


def save(folder: Path, model: Model) -> None:
    with ocp.StandardCheckpointer() as saver:  # Leaving the block waits for the save.
        saver.save(folder / "arrays", model)
    (folder / "config.json").write_text(json.dumps(dataclasses.asdict(model.config)))


def load(folder: Path) -> Model:
    stored = json.loads((folder / "config.json").read_text())
    # JSON turns tuples into lists. Static data needs them back as tuples.
    config = Config(tuple(stored["sizes"]), stored["activation"])
    with ocp.StandardCheckpointer() as saver:
        return saver.restore(folder / "arrays", create(config))


model = Model(jnp.array([[1.0, 2.0]]), Config(sizes=(1, 2), activation="relu"))
with tempfile.TemporaryDirectory() as folder:
    save(Path(folder), model)
    restored = load(Path(folder))

print("weights:", restored.weights)
print("config:", restored.config)
assert restored.config == model.config and (restored.weights == model.weights).all()
