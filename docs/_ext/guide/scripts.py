"""An example script: its text, what it imports and what it needs installed."""

import ast
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from guide.files import EXAMPLES, BuildError, digest, read, relative

# A script that needs more than JAX starts with this line, so the hint is pasted too.
INSTALL_LINE = re.compile(r"# pip install ([\w .-]+)$", re.MULTILINE)


@dataclass(frozen=True)
class Script:
    path: Path
    source: str
    # (file name, source) of each module that it imports from examples/
    modules: tuple[tuple[str, str], ...]

    @property
    def name(self) -> str:
        return self.path.relative_to(EXAMPLES).as_posix()

    @property
    def digest(self) -> str:
        return digest(self.name, self.source, self.modules)

    @property
    def needs(self) -> list[str]:
        line = INSTALL_LINE.match(self.source)
        return line[1].split() if line else []


@cache
def imports(path: Path, source: str) -> frozenset[str]:
    try:
        tree = ast.parse(source, path.name)
    except (SyntaxError, ValueError) as error:
        raise BuildError(f"{relative(path)}: {type(error).__name__}: {error}") from None
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.add(node.module)
    return frozenset(name.partition(".")[0] for name in names)


def load(path: Path) -> Script:
    sources: dict[Path, str] = {}
    waiting = [path]
    while waiting:
        file = waiting.pop()
        if file not in sources:
            sources[file] = read(file)
            for name in imports(file, sources[file]):
                candidates = (EXAMPLES / f"{name}.py", path.with_name(f"{name}.py"))
                waiting += filter(Path.is_file, candidates)
    source = sources.pop(path)
    modules = sorted((file.name, text) for file, text in sources.items())
    return Script(path, source, tuple(modules))


def lessons() -> list[Path]:
    """The scripts in topic folders. A file directly in examples/ is a module."""
    return sorted(EXAMPLES.glob("*/**/*.py"))
