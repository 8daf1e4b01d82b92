"""What the build does with scripts and pages that are wrong."""

import codecs
import os
import sys

import pytest

FAILING = {
    "raises": ("x = 1\nraise KeyError('gone')", "line 2: KeyError: 'gone'"),
    "exits": ("raise SystemExit(3)", "exited with status 3"),
    "warns": ("import warnings; warnings.warn('old')", "wrote to stderr"),
    "writes_natively": ("import os; os.write(2, b'native')", "wrote to stderr: native"),
    "hangs": ("import time; time.sleep(600)", "ran past the limit of 5 s"),
    "is_killed": ("import os; os.kill(os.getpid(), 9)", "died on signal 9"),
    "floods": ("while True: print('more')", "more than the limit of 20000 bytes"),
}


def test_each_failing_script_is_named_with_its_page_until_it_is_fixed(project):
    for name, (source, _) in FAILING.items():
        project.script(name, source)
    project.page("index", "# Home\n\n" + "".join(map(project.run_line, FAILING)))
    for _attempt in range(2):
        report = project.fails("--time-limit", "5")
        for number, (name, (_, cause)) in enumerate(FAILING.items()):
            start = f"docs/en/index.md:{3 + 2 * number}: examples/topic/{name}.py"
            (line,) = [line for line in report.splitlines() if line.startswith(start)]
            assert cause in line
        assert len(report) < 1500
    for name in FAILING:
        project.script(name, "print('fixed')")
    project.builds()


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (None, "No such file"),
        ("def broken(:\n", "SyntaxError"),
        ("print('中文')".encode("gbk"), "save it as UTF-8"),
        ("print(1)  # New remark\n", 'add to examples/zh.toml: "New remark"'),
    ],
)
def test_an_unusable_script_is_named_with_its_page(project, source, cause):
    if source is None:
        (project.root / "examples/topic/hello.py").unlink()
    else:
        project.script("hello", source)
    for _attempt in range(2):
        report = project.fails()
        assert "/index.md:5: examples/topic/hello.py" in report and cause in report


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('[run](../../examples/topic/hello.py "colour=red")', "bad option 'colour'"),
        ('[run](../../examples/topic/hello.py "draw=nothing")', "sets no 'nothing'"),
        ('[run](../../examples/topic/hello.py "diff=old.py")', "old.py: No such file"),
        ("[run](../../conf.py)", "conf.py is not under examples/"),
        ("- [run](../../examples/topic/hello.py)", "a top-level paragraph"),
    ],
)
def test_a_wrong_example_line_is_named(project, line, cause):
    project.page("index", f"# Home\n\n{line}\n")
    report = project.fails()
    assert "index.md:3" in report and cause in report


@pytest.mark.parametrize("table", ['"A comment" = ', '"A comment" = "一\\nimport os"'])
def test_a_bad_translation_table_is_named(project, table):
    project.write("examples/zh.toml", table)
    assert project.fails().startswith("examples/zh.toml: ")


def test_a_sphinx_warning_fails_every_build_but_not_the_preview(project):
    project.page(
        "index", "# Home\n\n" + project.run_line("hello") + "[link](nowhere.md)\n"
    )
    for _attempt in range(2):
        assert "index.md:5" in project.fails()
    project.script("hello", "print(1)  # New remark\n")
    report = project.builds("--preview")
    assert "no translation" in report and "nox -s confirm -- index.md" in report


def test_a_bad_site_url_is_rejected(project):
    assert "SITE_URL must start with" in project.fails(SITE_URL="example.org")


def test_output_stays_text_and_reveals_nothing_about_the_machine(project):
    project.script(
        "hello",
        "import json, os, tempfile, jax\n"
        "print('<script>alert(1)</script>', int, object(), jax, json, os.getcwd())\n"
        "print(os.path.abspath(__file__), tempfile.mkdtemp(), jax.jit(lambda: 1))\n"
        "tree = {'<img src=x>': 1.0}\n",
    )
    project.page("index", "# Home\n\n" + project.run_line("hello", "draw=tree"))
    project.builds()
    article = project.html().article
    assert not article.select("script, img")
    output = article.select_one(".cell_output").get_text()
    assert "<script>alert(1)</script> <class 'int'> <object object at 0x...>" in output
    assert "'jax/__init__.py'" in output and "<img src=x>" in output
    for content in project.published().values():
        for private in (str(project.root.parent), sys.prefix, sys.base_prefix, "/tmp/"):
            assert private.encode() not in content


def test_windows_files_and_the_c_locale_change_nothing(project):
    project.script("hello", '# A comment\nprint("你好")\n')
    project.builds()
    expected = project.published()
    for file in [
        *project.root.glob("docs/??/*.md"),
        *project.root.glob("examples/**/*.*"),
    ]:
        file.write_bytes(codecs.BOM_UTF8 + file.read_bytes().replace(b"\n", b"\r\n"))
    os.rename(project.root / "_build", project.root / "first build")
    project.builds(LANG="C", LC_ALL="C")
    assert project.published() == expected
