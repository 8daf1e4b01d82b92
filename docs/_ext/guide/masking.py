"""Keeps this machine's paths and memory addresses off the pages."""

import os
import re
import sys
import sysconfig
import tempfile
from pathlib import Path

from guide.files import ROOT


def mask(text: str, script_folder: Path) -> str:
    # A file is shown by its path below one of these; any other use becomes "...".
    folders = {
        str(script_folder),
        str(ROOT),
        str(Path.home()),
        sys.prefix,
        sys.base_prefix,
        *(sysconfig.get_path(name) for name in ("purelib", "platlib", "stdlib")),
    } - {os.sep}
    patterns = [re.escape(name) for name in sorted(folders, key=len, reverse=True)]
    patterns.append(re.escape(tempfile.gettempdir()) + r"(?:[/\\]tmp\w+)?")
    local = rf"(?<![\w/])(?:{'|'.join(patterns)})(?:([/\\])|(?![\w-]))"
    text = re.sub(local, lambda found: "" if found[1] else "...", text)
    return re.sub(r"\b0x[0-9a-fA-F]{6,}\b", "0x...", text)
