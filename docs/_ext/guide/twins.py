"""Finds where the Chinese pages have fallen out of step with the English ones."""

import re
from pathlib import Path

from guide import confirmations, pages
from guide.files import DOCS, read, relative


def problems() -> list[str]:
    english, chinese = _names("en"), _names("zh")
    found = [
        f"docs/{language}/{name} is missing: write it, or delete its twin"
        for language, missing in (("zh", english - chinese), ("en", chinese - english))
        for name in sorted(missing)
    ]
    for name in sorted(english & chinese):
        for what, extract in (("labels", _labels), ("examples", _examples)):
            first, second = extract(DOCS / "en" / name), extract(DOCS / "zh" / name)
            if first != second:
                found.append(
                    f"{name}: give both languages the same {what} in the same order: "
                    f"en has {first}, zh has {second}"
                )
        if not confirmations.is_confirmed(name):
            found.append(
                f"docs/en/{name} has changed: update docs/zh/{name}, "
                f"then run: nox -s confirm -- {name}"
            )
    return found


def _names(language: str) -> set[str]:
    return {p.relative_to(DOCS / language).as_posix() for p in pages.pages(language)}


def _labels(page: Path) -> list[str]:
    return re.findall(r"^\((.+)\)= *$", read(page), re.MULTILINE)


def _examples(page: Path) -> list[tuple[str, dict[str, str]]]:
    return [(relative(e.script), e.options) for e in pages.examples(page)]
