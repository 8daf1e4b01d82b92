"""The record of which English text each Chinese page was last matched against."""

import json
import re
from pathlib import Path

from guide.files import DOCS, BuildError, digest, read, read_json, write

RECORD = DOCS / "zh" / "confirmed.json"


def is_confirmed(name: str) -> bool:
    return _record().get(name) == digest(read(DOCS / "en" / name))


def confirm(arguments: list[str]) -> None:
    if not arguments:
        raise BuildError("name the pages to confirm: nox -s confirm -- why.md")
    record = {name: text for name, text in _record().items() if _has_twins(name)}
    for argument in arguments:
        name = re.sub(r"^docs/(en|zh)/", "", Path(argument).as_posix())
        if not _has_twins(name):
            raise BuildError(f"{argument}: no such page in both docs/en and docs/zh")
        record[name] = digest(read(DOCS / "en" / name))
    write(RECORD, json.dumps(record, indent=0, sort_keys=True) + "\n")


def _has_twins(name: str) -> bool:
    return (DOCS / "en" / name).is_file() and (DOCS / "zh" / name).is_file()


def _record() -> dict[str, str]:
    return read_json(RECORD) if RECORD.exists() else {}
