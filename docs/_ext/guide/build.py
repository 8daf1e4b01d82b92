"""Builds the site: runs the examples, then Sphinx, then writes the downloads."""

import argparse
import sys
from pathlib import Path

from filelock import FileLock

from guide import comments, outputs, pages, publish, runner, scripts, sphinx_runs, twins
from guide.files import BUILD, EXAMPLES, LANGUAGES, SITE, BuildError, read, relative

Shown = dict[Path, list[pages.Example]]


def build(preview: bool, time_limit: float) -> None:
    publish.base_url()  # Reject a bad one before the slow part.
    shown: Shown = {}
    for language in LANGUAGES:
        for page in pages.pages(language):
            for example in pages.examples(page):
                shown.setdefault(example.script, []).append(example)

    jobs, problems = _plan(shown)
    if preview:
        for problem in _untranslated(shown) + twins.problems():
            print(f"warning: {problem}", file=sys.stderr)
    elif not problems:
        problems = _untranslated(shown)
    if problems := problems or _run(jobs, shown, time_limit):
        raise BuildError("\n".join(problems))

    print("Writing the English and Chinese pages", flush=True)
    if not sphinx_runs.build_all(strict=not preview):
        raise BuildError("Sphinx reported the problems above.")
    publish.publish()
    print(f"Open {SITE / 'index.html'}")


def _plan(shown: Shown) -> tuple[list[runner.Job], list[str]]:
    """The scripts that have no usable output yet, and those that cannot be read."""
    jobs, problems = [], []
    for path, examples in shown.items():
        try:
            job = runner.Job(scripts.load(path))
            for example in examples:
                job.figures.update(example.figures)
                job.timed |= "timed" in example.options
                if example.diff_base:
                    read(example.diff_base)
        except BuildError as error:
            problems.append(f"{examples[0].place}: {error}")
            continue
        output = outputs.cached(job.script)
        if output is None or job.figures - output["figures"].keys():
            jobs.append(job)
    return jobs, problems


def _untranslated(shown: Shown) -> list[str]:
    return [
        f"{shown[path][-1].place}: {problem}" if path in shown else problem
        for path in sorted(EXAMPLES.rglob("*.py"))
        for problem in comments.untranslated(path)
    ]


def _run(jobs: list[runner.Job], shown: Shown, time_limit: float) -> list[str]:
    print(f"Running {len(jobs)} of {len(shown)} examples", flush=True)
    problems = []
    for done, (job, result) in enumerate(runner.run_all(jobs, time_limit), start=1):
        path = job.script.path
        print(f"[{done}/{len(jobs)}] {relative(path)}", flush=True)
        if isinstance(result, str):
            problems.append(f"{shown[path][0].place}: {relative(path)} {result}")
        else:
            outputs.store(job.script, result)
    return problems


def main() -> None:
    parser = argparse.ArgumentParser(prog="nox -s docs --", description=__doc__)
    parser.add_argument(
        "--preview", action="store_true", help="only warn about pages and translations"
    )
    parser.add_argument(
        "--time-limit",
        type=float,
        default=runner.TIME_LIMIT,
        metavar="SECONDS",
        help="for one script (default: %(default)g)",
    )
    arguments = parser.parse_args()
    BUILD.mkdir(exist_ok=True)
    try:
        with FileLock(BUILD / "lock"):
            build(arguments.preview, arguments.time_limit)
    except BuildError as error:
        sys.exit(str(error))
