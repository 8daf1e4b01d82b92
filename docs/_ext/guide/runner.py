"""Runs each script in a process of its own, within limits."""

import json
import multiprocessing
import os
import signal
import tempfile
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any, TypedDict

from guide import child
from guide.masking import mask
from guide.scripts import Script

TIME_LIMIT = 60.0  # seconds
SIZE_LIMIT = 20_000  # bytes
WORKERS = min(os.cpu_count() or 1, 8)


class Output(TypedDict):
    stdout: str
    figures: dict[str, Any]


@dataclass
class Job:
    script: Script
    figures: set[str] = field(default_factory=set)
    timed: bool = False  # It measures time, so nothing may run beside it.


def clean_environment(environment: Mapping[str, str]) -> dict[str, str]:
    """Drop the settings of this machine that would change what a script prints."""
    personal = ("JAX_", "XLA_", "PYTHON", "PYTEST_", "FORCE_COLOR", "COLUMNS")
    kept = {k: v for k, v in environment.items() if not k.startswith(personal)}
    return kept | {"JAX_PLATFORMS": "cpu", "PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}


def run_all(
    jobs: list[Job], time_limit: float = TIME_LIMIT
) -> Iterator[tuple[Job, Output | str]]:
    """Yield each job as it ends, with its output or the reason why it failed."""
    yield from _run([job for job in jobs if not job.timed], WORKERS, time_limit)
    yield from _run([job for job in jobs if job.timed], 1, time_limit)


def _run(
    waiting: list[Job], workers: int, time_limit: float
) -> Iterator[tuple[Job, Output | str]]:
    # One loop, not threads: multiprocessing loses exit codes when threads share it.
    running: list[_Run] = []
    try:
        while waiting or running:
            while waiting and len(running) < workers:
                running.append(_Run(waiting.pop(0), time_limit))
            wait([run.process.sentinel for run in running], timeout=0.05)
            for run in list(running):
                if (result := run.result()) is not None:
                    running.remove(run)
                    run.close()
                    yield run.job, result
    finally:
        for run in running:
            run.close()


def _start(*arguments: Any) -> Any:
    context: Any = multiprocessing.get_context("spawn")
    if "forkserver" in multiprocessing.get_all_start_methods():
        # Importing JAX is most of a script's time. Import it once, then fork.
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(["jax.numpy", "runpy", "pkgutil"])
    process = context.Process(target=child.execute, args=arguments)
    original = dict(os.environ)
    os.environ.clear()
    os.environ.update(clean_environment(original))
    try:
        process.start()
    finally:
        os.environ.clear()
        os.environ.update(original)
    return process


class _Run:
    def __init__(self, job: Job, time_limit: float) -> None:
        self.job = job
        self.time_limit = time_limit
        self.temporary = tempfile.TemporaryDirectory()
        self.folder = Path(self.temporary.name).resolve()
        self.streams = [self.folder / "stdout", self.folder / "stderr"]
        for stream in self.streams:
            stream.touch()
        # Run a copy, as a reader would: it is also exactly the text that was hashed.
        filename = job.script.path.name
        (self.folder / "work").mkdir()
        for name, source in (*job.script.modules, (filename, job.script.source)):
            (self.folder / "work" / name).write_text(source, encoding="utf-8")
        self.process = _start(self.folder, filename, sorted(job.figures))
        self.started = time.monotonic()

    def result(self) -> Output | str | None:
        status = self.process.exitcode
        if sum(stream.stat().st_size for stream in self.streams) > SIZE_LIMIT:
            return f"printed more than the limit of {SIZE_LIMIT} bytes"
        if status is None:
            late = time.monotonic() - self.started > self.time_limit
            return f"ran past the limit of {self.time_limit:g} s" if late else None
        stdout, stderr = (
            mask(stream.read_text("utf-8", "replace"), self.folder / "work")
            for stream in self.streams
        )
        complaint = stderr.strip()[:400]
        if status < 0:
            return f"died on signal {-status} ({signal.strsignal(-status)})"
        if status:
            return f"exited with status {status}: {complaint}"
        if stderr:
            return f"wrote to stderr: {complaint}"
        file = self.folder / "figures"
        figures = json.loads(file.read_bytes()) if file.exists() else {}
        if self.job.figures - figures.keys():
            return "exited before its figure could be drawn"
        return Output(stdout=stdout, figures=figures)

    def close(self) -> None:
        self.process.kill()
        self.process.join()
        self.temporary.cleanup()
