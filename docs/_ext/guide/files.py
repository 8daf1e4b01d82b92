"""Where things live, and how they are read and written."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[3]
DOCS = ROOT / "docs"
EXAMPLES = ROOT / "examples"
BUILD = ROOT / "_build"
SITE = BUILD / "html"

# Folder name -> Sphinx language
LANGUAGES = {"en": "en", "zh": "zh_CN"}


class BuildError(Exception):
    """Bad input. The message names the file and the cause."""


def relative(path: Path) -> str:
    return Path(os.path.relpath(path, ROOT)).as_posix()


def read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise BuildError(f"{relative(path)}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise BuildError(f"{relative(path)}: save it as UTF-8 ({error})") from None


def read_json(path: Path) -> Any:
    try:
        return json.loads(read(path))
    except json.JSONDecodeError as error:
        raise BuildError(f"{relative(path)}: {error}") from None


def write(path: Path, text: str) -> None:
    """Write through a rename, so that a killed build leaves no half of a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.partial")
    partial.write_text(text, encoding="utf-8", newline="\n")
    partial.replace(path)


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]
