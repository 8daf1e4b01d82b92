"""Runs Sphinx for both languages side by side, incrementally where that is safe."""

import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from guide import outputs, pages, publish
from guide.files import (
    BUILD,
    DOCS,
    LANGUAGES,
    ROOT,
    SITE,
    digest,
    read,
    relative,
    write,
)


def build_all(strict: bool) -> bool:
    with ThreadPoolExecutor() as pool:
        return all(list(pool.map(lambda name: _build(name, strict), LANGUAGES)))


def _build(language: str, strict: bool) -> bool:
    doctrees = BUILD / "doctrees" / language
    # Sphinx alone keeps deleted pages, old sidebars, and pages that a killed build
    # did not write; it also forgets its warnings. So it may only continue from a
    # build that ended cleanly and had the same frame.
    receipt, frame = doctrees / "receipt", _frame(language)
    clean = receipt.exists() and read(receipt) == frame
    receipt.unlink(missing_ok=True)
    if not clean:
        shutil.rmtree(doctrees, ignore_errors=True)
        shutil.rmtree(SITE / language, ignore_errors=True)
    sphinx = [sys.executable, "-m", "sphinx", "-q", "-W"]
    status = subprocess.run(
        [*sphinx, "-c", ROOT, "-d", doctrees, DOCS / language, SITE / language],
        env=os.environ | {"GUIDE_LANGUAGE": language, "PYTHONUTF8": "1"},
    ).returncode
    if status == 0:
        write(receipt, frame)
    return status == 0 or (not strict and (SITE / language / "index.html").exists())


def _frame(language: str) -> str:
    """A digest of all that one page can change in another, and of the build code."""
    kinds = (".py", ".html", ".css", ".js", ".po", ".svg")
    code = [file for file in sorted(DOCS.glob("_*/**/*")) if file.suffix in kinds]
    parts = {relative(file): read(file) for file in [ROOT / "conf.py", *code]}
    for page in pages.pages(language):
        text = read(page)
        if not re.search(r"\{(toctree|glossary)\}", text):
            text = "\n".join(re.findall(r"^[#(].*", text, re.MULTILINE))
        parts[relative(page)] = text
    return digest(parts, outputs.toolchain(), publish.base_url())
