"""Builds and reads sites: the real one, and throw-away ones."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from bs4 import BeautifulSoup

from guide import pages
from guide.files import DOCS, LANGUAGES

# "en/why", "zh/errors/cycle", ...
PAGES = [
    page.relative_to(DOCS).with_suffix("").as_posix()
    for language in LANGUAGES
    for page in pages.pages(language)
]


def start(root, *arguments, module="guide", **environment):
    return subprocess.Popen(
        [sys.executable, "-m", module, *arguments],
        env=os.environ | {"PYTHONPATH": str(root / "docs/_ext")} | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )


def build(root, *arguments, **options):
    process = start(root, *arguments, **options)
    streams = process.communicate(timeout=600)
    return subprocess.CompletedProcess(process.args, process.returncode, *streams)


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def parse(file):
    return BeautifulSoup(file.read_text(encoding="utf-8"), "html.parser")


def printed(element):
    return "".join(pre.get_text() for pre in element.select(".output.stream pre"))


@dataclass
class Project:
    root: Path

    def write(self, name, content):
        file = self.root / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def script(self, name, source):
        return self.write(f"examples/topic/{name}.py", source)

    def page(self, name, text):
        for language in LANGUAGES:
            self.write(f"docs/{language}/{name}.md", text)

    def run_line(self, name, options=""):
        return f'[run](../../examples/topic/{name}.py "{options}")\n\n'

    def builds(self, *arguments, **environment):
        result = build(self.root, *arguments, **environment)
        assert result.returncode == 0, result.stderr
        return result.stdout + result.stderr

    def fails(self, *arguments, **environment):
        result = build(self.root, *arguments, **environment)
        assert result.returncode == 1 and "Traceback" not in result.stderr, (
            result.stderr
        )
        return result.stderr

    def html(self, name="en/index"):
        return parse(self.root / f"_build/html/{name}.html")

    def published(self):
        site = self.root / "_build/html"
        files = filter(Path.is_file, site.rglob("*"))
        return {file.relative_to(site).as_posix(): file.read_bytes() for file in files}
