"""What happens inside the process of one script."""

import json
import multiprocessing
import os
import runpy
import sys
import threading
import traceback
from pathlib import Path
from typing import Any

from guide import tree_outline


def execute(folder: Path, filename: str, figures: list[str]) -> None:
    threading.Thread(target=_exit_with_the_build, daemon=True).start()
    for descriptor, name in ((1, "stdout"), (2, "stderr")):
        os.dup2(os.open(folder / name, os.O_WRONLY), descriptor)
    os.chdir(folder / "work")
    sys.path.insert(0, os.getcwd())
    sys.argv = [filename]
    try:
        variables = runpy.run_path(filename, run_name="__main__")
        drawn = {figure: _figure(figure, variables) for figure in figures}
        (folder / "figures").write_text(json.dumps(drawn), encoding="utf-8")
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == filename]
        where = f"line {lines[-1]}: " if lines else ""
        sys.exit(f"{where}{type(error).__name__}: {error}")


def _figure(figure: str, variables: dict[str, Any]) -> Any:
    kind, _, name = figure.partition("=")
    if name not in variables:
        raise NameError(f"the page says {figure}, but the script sets no {name!r}")
    return tree_outline.outline(variables[name]) if kind == "draw" else variables[name]


def _exit_with_the_build() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
