import os
import shutil

import pytest
from filelock import FileLock

from guide.files import ROOT, SITE
from sites import Project, build


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The real site, brought up to date once for all workers."""
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent
    with FileLock(shared / "site.lock"):
        if not (shared / "site.built").exists():
            result = build(ROOT)
            assert result.returncode == 0, result.stderr
            (shared / "site.built").touch()
    return SITE


@pytest.fixture
def project(tmp_path):
    """A throw-away site of one page, in an awkward folder and with no .git."""
    root = tmp_path / "我的 guide"
    for folder in (ROOT / "docs").glob("_*"):
        shutil.copytree(folder, root / "docs" / folder.name)
    shutil.copy(ROOT / "conf.py", root)
    project = Project(root)
    project.write("examples/zh.toml", '"A comment" = "一条注释"\n')
    project.script("hello", '# A comment\nprint("hello # not a comment")\n')
    project.page("index", "# Home\n\nOpening.\n\n" + project.run_line("hello"))
    return project
