"""The record of which JAX releases each example runs on.

`python -m guide.compat` measures the JAX that is installed. It must import nothing
but JAX and the standard library, because it runs beside old releases.
"""

import json
import os
import subprocess
import sys
from functools import cache
from importlib.metadata import version
from typing import Any

from guide import runner, scripts
from guide.files import EXAMPLES, ROOT, digest, read, read_json, write
from guide.scripts import Script

RELEASES = ("0.4.38", "0.6.2", "0.8.3", "0.9.2", "0.10.2", "0.11.2", "0.12.1")
RECORD = EXAMPLES / "compat.json"
PROBES = "versions/"  # The record keeps what these print.
CHECKER_TESTS = "tests/checker"


@cache
def record() -> dict[str, Any]:
    return read_json(RECORD) if RECORD.exists() else {}


def measured(name: str, code: str) -> dict[str, Any]:
    """The entry for this code. An entry for an earlier version of it is ignored."""
    entry = record().get(name, {})
    return (
        entry if entry.get("code") == code else {"code": code, "ran": [], "failed": []}
    )


def jax_only() -> list[Script]:
    return [s for s in map(scripts.load, scripts.lessons()) if not s.needs]


def subjects() -> dict[str, str]:
    """The name and digest of everything that the record covers."""
    files = [
        EXAMPLES / "pytree_check.py",
        *sorted((ROOT / CHECKER_TESTS).rglob("*.py")),
    ]
    found = {script.name: script.digest for script in jax_only()}
    return found | {CHECKER_TESTS: digest(*map(read, files))}


def unmeasured(release: str) -> set[str]:
    entries = {name: measured(name, code) for name, code in subjects().items()}
    return {
        name for name, e in entries.items() if release not in e["ran"] + e["failed"]
    }


def main() -> int:
    release = version("jax")
    # A JAX that cannot start must not be recorded as a failure of every example.
    start = "import jax; jax.numpy.ones(1)"
    environment = runner.clean_environment(os.environ)
    subprocess.run([sys.executable, "-c", start], env=environment, check=True)

    entries = {name: measured(name, code) for name, code in subjects().items()}
    waiting = unmeasured(release)

    def note(name: str, verdict: str) -> None:
        releases = {*entries[name][verdict], release}
        entries[name][verdict] = sorted(releases, key=RELEASES.index)

    jobs = [runner.Job(script) for script in jax_only() if script.name in waiting]
    for job, result in runner.run_all(jobs):
        name = job.script.name
        if isinstance(result, str):
            print(f"{name} {result.splitlines()[0]}", flush=True)
        elif name.startswith(PROBES):
            entries[name].setdefault("printed", {})[release] = result["stdout"]
        note(name, "failed" if isinstance(result, str) else "ran")

    status = 0
    if CHECKER_TESTS in waiting:
        # The checker promises every release, so a failure is an error to fix.
        pytest = [sys.executable, "-m", "pytest", "-q", "--noconftest", CHECKER_TESTS]
        status = subprocess.run(pytest, cwd=ROOT, env=environment).returncode
        if status == 0:
            note(CHECKER_TESTS, "ran")

    rows = (
        f"{json.dumps(k)}: {json.dumps(v, sort_keys=True)}" for k, v in entries.items()
    )
    write(RECORD, "{\n" + ",\n".join(rows) + "\n}\n")
    return status


if __name__ == "__main__":
    sys.exit(main())
