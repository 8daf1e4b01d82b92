"""Finds the `[run](script "options")` lines of a page."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt
from mdit_py_plugins.colon_fence import colon_fence_plugin

from guide.files import DOCS, EXAMPLES, BuildError, read, relative

MARKDOWN = MarkdownIt().use(colon_fence_plugin)
FIGURES = ("draw", "chart")
WITH_VALUE = (*FIGURES, "diff")
FLAGS = ("fold", "fold-code", "timed", "by-release")


@dataclass(frozen=True)
class Example:
    page: Path
    line: int
    script: Path
    options: dict[str, str]

    @property
    def place(self) -> str:
        return f"{relative(self.page)}:{self.line}"

    @property
    def figures(self) -> list[str]:
        return [f"{k}={v}" for k, v in self.options.items() if k in FIGURES]

    @property
    def diff_base(self) -> Path | None:
        base = self.options.get("diff")
        return (self.script.parent / base).resolve() if base else None


def pages(language: str) -> list[Path]:
    return sorted((DOCS / language).rglob("*.md"))


def examples(page: Path) -> list[Example]:
    found = []
    for token in MARKDOWN.parse(read(page)):
        inline = token.children or []
        if (
            token.map
            and token.level == 1
            and token.content.startswith("[run](")
            and [part.type for part in inline] == ["link_open", "text", "link_close"]
        ):
            link = inline[0].attrs
            script = (page.parent / unquote(str(link["href"]))).resolve()
            words = str(link.get("title", "")).split()
            options = dict(word.partition("=")[::2] for word in words)
            found.append(_checked(Example(page, token.map[0] + 1, script, options)))
    return found


def _checked(example: Example) -> Example:
    if not example.script.is_relative_to(EXAMPLES):
        raise BuildError(
            f"{example.place}: {relative(example.script)} is not under examples/"
        )
    for name, value in example.options.items():
        if name not in (WITH_VALUE if value else FLAGS):
            known = ", ".join([*(f"{option}=..." for option in WITH_VALUE), *FLAGS])
            raise BuildError(f"{example.place}: bad option {name!r}; use {known}")
    return example
