"""The project's commands. `nox --list` shows them."""

import argparse
import hashlib
import os
import shutil
import sys
from pathlib import Path

import nox

ROOT = Path(__file__).resolve().parent
sys.path.insert(0, str(ROOT / "docs" / "_ext"))

from guide import confirmations
from guide.compat import RELEASES, unmeasured
from guide.files import LANGUAGES, BuildError

nox.options.default_venv_backend = "uv|virtualenv"
nox.options.reuse_venv = "yes"
nox.options.error_on_missing_interpreters = True
nox.options.download_python = "never"
nox.options.envdir = f".nox/{sys.implementation.cache_tag}"
nox.options.sessions = ["docs"]


def install(session: nox.Session, *packages: str) -> None:
    """Install the pinned packages, or those named, unless they are there already."""
    wanted = " ".join(packages).encode() or (ROOT / "requirements.txt").read_bytes()
    stamp = Path(session.virtualenv.location) / "installed"
    digest = hashlib.sha256(wanted).hexdigest()
    if not (stamp.exists() and stamp.read_text() == digest):
        stamp.unlink(missing_ok=True)
        arguments = packages or ("-r", "requirements.txt")
        # Without bytecode, every process would compile JAX and Sphinx again.
        session.install(*arguments, env={"UV_COMPILE_BYTECODE": "1"})
        stamp.write_text(digest)


def run_module(session: nox.Session, module: str, *arguments: str) -> None:
    path = {"PYTHONPATH": str(ROOT / "docs" / "_ext")}
    session.run("python", "-m", module, *arguments, env=path)


@nox.session
def docs(session: nox.Session) -> None:
    """Build the site into _build/html."""
    install(session)
    run_module(session, "guide", *session.posargs)


@nox.session
def serve(session: nox.Session) -> None:
    """Preview the site on loopback and rebuild it on every save."""
    install(session)
    run_module(session, "guide.serve", *session.posargs)


@nox.session
def tests(session: nox.Session) -> None:
    """Run the tests. Arguments after -- go to pytest."""
    install(session)
    session.run("pytest", "-n", "auto", "--maxprocesses", "4", *session.posargs)


@nox.session
def lint(session: nox.Session) -> None:
    """Run ruff and mypy."""
    install(session)
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")
    session.run("mypy")


@nox.session(python=False)
def confirm(session: nox.Session) -> None:
    """Record that a Chinese page matches its twin: nox -s confirm -- why.md"""
    try:
        confirmations.confirm(session.posargs)
    except BuildError as error:
        session.error(error)


@nox.session(python=False)
def compat(session: nox.Session) -> None:
    """Measure the examples on each JAX release, or on one: nox -s compat -- 0.6.2"""
    parser = argparse.ArgumentParser(prog="nox -s compat --")
    parser.add_argument("release", nargs="?", choices=RELEASES)
    chosen = parser.parse_args(session.posargs).release
    for release in [chosen] if chosen else RELEASES:
        if unmeasured(release):
            session.notify(f"measure(jax='{release}')", [])
        else:
            session.log(f"JAX {release}: nothing has changed")


def python_for_new_jax() -> str | None:
    """JAX 0.11 needs Python 3.12, which pyenv can have without it being on PATH."""
    if sys.version_info >= (3, 12):
        return None
    pyenv = Path(os.environ.get("PYENV_ROOT", "~/.pyenv")).expanduser()
    return str(next(pyenv.glob("versions/3.12.*/bin/python"), "3.12"))


@nox.session(python=python_for_new_jax())
@nox.parametrize("jax", RELEASES)
def measure(session: nox.Session, jax: str) -> None:
    """One step of compat."""
    install(session, f"jax=={jax}", f"jaxlib=={jax}", "pytest", "hypothesis")
    run_module(session, "guide.compat")


@nox.session
def bench(session: nox.Session) -> None:
    """Measure the speed of the build and of the checker."""
    install(session)
    session.run("python", "benchmarks/speed.py", *session.posargs)


@nox.session
def dist(session: nox.Session) -> None:
    """Write the site as a zip, and the checker as a wheel, into dist/."""
    docs(session)
    shutil.rmtree("dist", ignore_errors=True)
    session.run("hatchling", "build", "--target", "wheel", silent=True)
    shutil.make_archive("dist/jax-pytree-guide", "zip", "_build/html")
    session.log("Wrote " + ", ".join(map(str, sorted(Path("dist").iterdir()))))


@nox.session
def upstream(session: nox.Session) -> None:
    """Build with the newest JAX and the newest libraries that examples use."""
    install(session)
    libraries = ["jax", "jaxlib", "equinox", "flax", "optax", "orbax-checkpoint"]
    session.install("--upgrade", *libraries)
    run_module(session, "guide")


@nox.session
def linkcheck(session: nox.Session) -> None:
    """Check the links to other sites. Needs the network."""
    docs(session)
    for language in LANGUAGES:
        session.run(
            *("sphinx-build", "-q", "-b", "linkcheck", "-c", "."),
            *(f"docs/{language}", f"_build/linkcheck/{language}"),
            env={"GUIDE_LANGUAGE": language},
        )


@nox.session
def lock(session: nox.Session) -> None:
    """Pin pyproject.toml's packages in requirements.txt; add -- --upgrade for newer."""
    install(session, "uv")
    session.run(
        *("uv", "pip", "compile", "-q", "--group", "guide", "-o", "requirements.txt"),
        *("--universal", "--python-version", "3.11", "--no-header", "--no-annotate"),
        *session.posargs,
    )
