"""The line under an example: its download link and the versions it runs on."""

from html import escape
from importlib.metadata import version
from urllib.parse import quote

from sphinx.locale import _

from guide import compat
from guide.scripts import Script


def download_link(docname: str, file: str, text: str) -> str:
    href = "../" * docname.count("/") + quote(file)
    return f'<a class="script-download" download href="{href}">{escape(text)}</a>'


def caption(docname: str, script: Script) -> str:
    text = _("Download {file}").format(file=script.path.name)
    parts = [download_link(docname, f"examples/{script.name}", text)]
    entry = compat.measured(script.name, script.digest)
    if script.needs:
        packages = [f"{name} {version(name)}" for name in ["jax", *script.needs]]
        parts.append(_label("needs", _("Run with {versions}"), packages))
    if entry["ran"]:
        parts.append(_label("ran", _("Runs on JAX {versions}"), entry["ran"]))
    if entry["failed"]:
        parts.append(_label("failed", _("Not on {versions}"), entry["failed"]))
    return f'<p class="example-caption">{" ".join(parts)}</p>'


def _label(kind: str, template: str, versions: list[str]) -> str:
    text = template.format(versions=str(_(", ")).join(versions))
    return f'<span class="{kind}">{escape(text)}</span>'
