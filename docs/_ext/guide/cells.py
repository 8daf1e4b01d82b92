"""Turns a page into a notebook whose cells hold the scripts and their outputs."""

import difflib
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.locale import _
from sphinx.util import logging

from guide import captions, comments, compat, figures, outputs, pages, scripts
from guide.files import BuildError, digest, read

logger = logging.getLogger(__name__)

# myst-nb hands a reader the text of a page and nothing else.
_reading: dict[str, BuildEnvironment] = {}


def read_page(text: str) -> nbformat.NotebookNode:
    env = _reading["env"]
    notebook = _notebook(env, env.docname)
    env.metadata[env.docname]["notebook"] = digest(notebook)
    return nbformat.from_dict(notebook)


def changed_pages(app: Sphinx, env: BuildEnvironment, *unused: set[str]) -> list[str]:
    """Compare by content: dates say nothing about outputs, imports or translations."""
    _reading["env"] = env
    return [
        name
        for name in env.found_docs & env.all_docs.keys()
        if env.metadata[name].get("notebook") != digest(_notebook(env, name))
    ]


def _notebook(env: BuildEnvironment, docname: str) -> dict[str, Any]:
    page = Path(env.doc2path(docname))
    lines = read(page).split("\n")
    cells, starts, start = [], [], 0
    for example in pages.examples(page):
        cells += [_prose(lines[start : example.line - 1]), _code(example, env, docname)]
        starts += [start, example.line - 1]
        start = example.line
    cells.append(_prose(lines[start:]))
    # Less one, because myst-nb and the parser each add one to a line number.
    source_map = [line - 1 for line in [*starts, start]]
    metadata = {"language_info": {"name": "python"}, "source_map": source_map}
    return {"nbformat": 4, "nbformat_minor": 4, "metadata": metadata, "cells": cells}


def _prose(lines: list[str]) -> dict[str, Any]:
    return {"cell_type": "markdown", "metadata": {}, "source": "\n".join(lines)}


def _code(
    example: pages.Example, env: BuildEnvironment, docname: str
) -> dict[str, Any]:
    script = scripts.load(example.script)
    output = outputs.cached(script)
    if output is None:
        raise BuildError(f"{example.place}: {script.name} has not run; use nox -s docs")

    html = [figures.figure(name, output["figures"][name]) for name in example.figures]
    printed = compat.measured(script.name, script.digest).get("printed")
    if "by-release" in example.options and printed:
        in_order = {name: printed[name] for name in compat.RELEASES if name in printed}
        html.append(figures.release_table(in_order))
    shown: list[dict[str, Any]] = [
        {"output_type": "display_data", "metadata": {}, "data": {"text/html": text}}
        for text in html
    ]
    if output["stdout"]:
        shown.insert(
            0, {"output_type": "stream", "name": "stdout", "text": output["stdout"]}
        )

    base = example.diff_base
    metadata: dict[str, Any] = {
        "caption": captions.caption(docname, script),
        "new_lines": _new_lines(read(base), script.source) if base else [],
    }
    if "fold" in example.options:
        metadata |= _folded("hide-output", _("Show the output"), _("Hide the output"))
    if "fold-code" in example.options:
        metadata |= _folded("hide-input", _("Show the script"), _("Hide the script"))
    return {
        "cell_type": "code",
        "execution_count": None,
        "metadata": metadata,
        "source": comments.localized(script.source, Path(env.srcdir).name),
        "outputs": shown,
    }


def _folded(tag: str, show: str, hide: str) -> dict[str, Any]:
    prompts = {"code_prompt_show": str(show), "code_prompt_hide": str(hide)}
    return {"tags": [tag], "mystnb": prompts}


def _new_lines(before: str, after: str) -> list[int]:
    lines = after.split("\n")
    matcher = difflib.SequenceMatcher(None, before.split("\n"), lines, autojunk=False)
    return [
        index + 1
        for change, *__, start, end in matcher.get_opcodes()
        for index in range(start, end)
        if change != "equal" and lines[index].strip()
    ]


def finish_cells(app: Sphinx, doctree: nodes.document) -> None:
    """Add what myst-nb has no option for: highlighted lines and the caption."""
    for cell in list(doctree.findall(nodes.container)):
        if metadata := cell.get("cell_metadata"):
            code = next(cell.findall(nodes.literal_block))
            code["highlight_args"] = {"hl_lines": metadata["new_lines"]}
            caption = nodes.raw("", metadata["caption"], format="html")
            cell.parent.insert(
                cell.parent.index(cell) + 1,
                nodes.container("", caption, classes=["no-search"]),
            )
    for link in doctree.findall(addnodes.download_reference):
        if link.astext() == "run":
            logger.warning(
                "%s was not run: give [run](...) a top-level paragraph of its own",
                link["reftarget"],
                location=link,
            )
