"""A build must give the same site whatever happened before it."""

import os
import shutil

from sites import printed, start, wait_for


def test_only_what_changed_runs_again(project):
    project.write("examples/helper.py", "VALUE = 1\n")
    script = project.script("user", "import helper\nprint(helper.VALUE)\n")
    project.page(
        "index", "# Home\n\n" + project.run_line("user") + project.run_line("hello")
    )
    assert "Running 2 of 2" in project.builds()
    assert "Running 0 of 2" in project.builds()

    project.write("examples/helper.py", "VALUE = 2\n")
    assert "Running 1 of 2" in project.builds()
    assert printed(project.html("zh/index")).startswith("2\n")

    script.write_text("print(3)\n")
    os.utime(script, (0, 0))  # As when an old copy is restored.
    project.write("examples/zh.toml", '"A comment" = "改过的注释"\n')
    assert "Running 1 of 2" in project.builds()
    assert printed(project.html()).startswith("3\n")
    assert "# 改过的注释" in project.html("zh/index").get_text()


def test_another_package_version_runs_everything_again(project):
    project.builds()
    project.write("docs/_ext/extra-1.dist-info/METADATA", "Name: extra\nVersion: 1\n")
    assert "Running 1 of 1" in project.builds()


def test_scripts_share_nothing_with_each_other_or_the_shell(project):
    source = (
        "import argparse, jax\n"
        "print(jax.numpy.ones(1).dtype)\n"
        "jax.config.update('jax_enable_x64', True)\n"
        "jax.tree_util.register_static(argparse.Namespace)\n"
    )
    for name in "abc":
        project.script(name, source)
    project.page("index", "# Home\n\n" + "".join(map(project.run_line, "abc")))
    project.builds(JAX_ENABLE_X64="1")
    assert printed(project.html()) == "float32\n" * 3


def test_a_deleted_page_leaves_the_site(project):
    project.page("index", "# Home\n\n```{toctree}\n:glob:\n\n*\n```\n")
    project.page("kept", "# Kept\n")
    project.page("zebra", "# Zebra\n\n" + project.run_line("hello"))
    project.builds()
    assert "zh/zebra.html" in project.published()
    for file in [*project.root.glob("docs/*/zebra.md"), project.script("hello", "")]:
        file.unlink()
    project.builds()
    for name, content in project.published().items():
        assert "zebra" not in name and "hello" not in name and b"zebra" not in content


def test_a_build_killed_during_a_script_leaves_no_process_or_output(project):
    started = project.root / "started"
    project.script(
        "hello", f"import time\nopen({str(started)!r}, 'w')\ntime.sleep(600)\n"
    )
    build = start(project.root)
    wait_for(started.exists)
    build.kill()
    build.communicate(timeout=60)  # Returns once no child holds the pipes.
    assert "ran past the limit" in project.fails("--time-limit", "1")


def test_a_build_killed_while_sphinx_writes_is_made_good(project):
    kill = project.root / "kill"
    with (project.root / "conf.py").open("a", encoding="utf-8") as conf:
        conf.write(
            "def setup(app):\n"
            f"    if os.path.exists({str(kill)!r}):\n"
            "        app.connect('write-started', lambda *_: os._exit(9))\n"
        )
    project.builds()
    project.script("hello", "print('new')\n")
    kill.touch()
    project.fails()
    kill.unlink()
    project.builds()
    resumed = project.published()
    assert printed(project.html()) == "new\n"
    shutil.rmtree(project.root / "_build")
    project.builds()
    assert project.published() == resumed
