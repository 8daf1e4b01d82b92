"""Each script stands alone, and the pages show what it really prints."""

import ast
import os
import re
import shutil
import subprocess
import sys
import zipfile
from functools import cache

import pytest

from guide import compat, pages, runner, scripts
from guide.files import DOCS, EXAMPLES, SITE, read
from guide.masking import mask
from sites import parse, printed

SHOWN = {e.script: e for page in pages.pages("zh") for e in pages.examples(page)}
LESSONS = pytest.mark.parametrize("path", scripts.lessons(), ids=lambda path: path.stem)
PACKAGES = {"orbax": "orbax-checkpoint"}


@cache
def cells(page):
    built = SITE / page.relative_to(DOCS).with_suffix(".html")
    scripts_shown = [example.script for example in pages.examples(page)]
    return dict(zip(scripts_shown, parse(built).select(".cell"), strict=True))


@LESSONS
def test_pasted_into_an_empty_file_it_prints_what_the_page_shows(site, path, tmp_path):
    assert path in SHOWN, "show it on a page, or delete it"
    cell = cells(SHOWN[path].page)[path]
    code = cell.select_one(".cell_input pre").get_text()
    assert ast.dump(ast.parse(code)) == ast.dump(ast.parse(read(path)))
    (tmp_path / path.name).write_text(code, encoding="utf-8")
    if "pytree_check" in code:
        shutil.copy(site / "zh/examples/pytree_check.py", tmp_path)

    result = subprocess.run(
        [sys.executable, path.name],
        cwd=tmp_path,
        env=runner.clean_environment(os.environ) | {"PYTHONHASHSEED": "random"},
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert (result.returncode, result.stderr) == (0, "")
    outputs = mask(result.stdout, tmp_path), printed(cell)
    if "timed" in SHOWN[path].options:
        outputs = [re.sub(r"[\d.]+", "N", output) for output in outputs]
    assert outputs[0] == outputs[1]
    left = {file.name for file in tmp_path.iterdir() if file.is_file()}
    assert left <= {path.name, "pytree_check.py"}


@LESSONS
def test_it_says_what_to_install(path):
    script = scripts.load(path)
    given = {*sys.stdlib_module_names, "jax", "numpy", "pytree_check"}
    needed = {
        PACKAGES.get(name, name)
        for name in scripts.imports(path, script.source) - given
    }
    assert needed <= set(script.needs), "start it with: # pip install ..."


@pytest.mark.parametrize(
    "path", sorted(EXAMPLES.glob("errors/*.py")), ids=lambda p: p.stem
)
def test_an_error_script_checks_itself(path):
    source = read(path)
    assert re.search(r"^ *(assert|raise AssertionError)", source, re.MULTILINE)
    assert ("# Mistake:" in source) != path.stem.endswith("_fixed")


# Outputs that the prose relies on, where an assert would give away an exercise or
# crowd the script.
PINNED = {
    "start/quick_answer": r"gradient: \[0.5 0.5\]\n",
    "tutorial/quiz_count_leaves": "leaves: 4\n",
    "tutorial/quiz_count_traces": "tracing for power 2\ntracing for power 3\n",
    "tutorial/quiz_static_gradient": "slope: 3.0\noffset: 10.0\n",
    "tutorial/quiz_optimizer_state": ".*: Polynomial\n.*: 2\n",
    "tutorial/quiz_batched_shapes": r".*\(4, 2\)\n.*\(4,\)\n.*\(1, 2\)\n",
    "tutorial/quiz_restore_target": "weight: 5.0\npower: 3\n",
    "register/inside_the_class": ".*tracing.*\nmasked.*\nother.*\n.*tracing.*\n.*\n",
    "shortcuts/function_with_arrays": "  tracing\nslope 2.*\nslope 5.*\ngradient.*\n",
    "static/explain_a_retrace": r"(?s).*State.* \(1,\) and before .* \(0,\)[^\n]*\n",
    "subclasses/notebook_rerun": r"(?s).*(<class .*Point'>).*\1.*",
    "errors/swapped_children": "(?s).*identity jit: 4.0\n.*tree.map: -4.0\n",
    "unflatten/what_reaches_unflatten": (
        "(?s)jit: ShapedArray.*vmap: array, tracer\n.*"
        "jacobian: NoneType, P, Spy.*eval_shape: ShapeDtypeStruct.*lower: ArgInfo.*"
    ),
}


@pytest.mark.parametrize("name", PINNED)
def test_an_output_that_the_prose_relies_on(site, name):
    path = EXAMPLES / f"{name}.py"
    assert re.fullmatch(PINNED[name], printed(cells(SHOWN[path].page)[path]))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_archive_holds_every_download(site, language):
    with zipfile.ZipFile(site / language / "examples.zip") as archive:
        assert len(archive.namelist()) == len(list(EXAMPLES.rglob("*.py")))
        for name in archive.namelist():
            assert archive.read(name) == (site / language / name).read_bytes()


def test_the_record_agrees_with_the_first_release_of_tree_static():
    entry = compat.record()["register/dataclass_tree_static.py"]
    older = {"0.4.38", "0.6.2", "0.8.3"}
    assert set(entry["failed"]) <= older and older.isdisjoint(entry["ran"])
