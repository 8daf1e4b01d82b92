"""The cache of script outputs, keyed by everything that can change one."""

import json
import sys
from functools import cache
from importlib.metadata import distributions
from pathlib import Path

from guide.files import BUILD, digest, read, read_json, write
from guide.runner import Output
from guide.scripts import Script

RUNNER_MODULES = ("runner.py", "child.py", "masking.py", "tree_outline.py")


@cache
def toolchain() -> str:
    packages = sorted(
        {f"{package.name}=={package.version}" for package in distributions()}
    )
    runner = [read(Path(__file__).with_name(name)) for name in RUNNER_MODULES]
    return digest(sys.version, packages, runner)


def cached(script: Script) -> Output | None:
    file = _file(script)
    return read_json(file) if file.exists() else None


def store(script: Script, output: Output) -> None:
    write(_file(script), json.dumps(output))


def _file(script: Script) -> Path:
    return BUILD / "outputs" / toolchain() / f"{script.digest}.json"
