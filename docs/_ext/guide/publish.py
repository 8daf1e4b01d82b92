"""The files that Sphinx does not write: downloads, the root page and the sitemap."""

import os
import shutil
import zipfile
from urllib.parse import quote, urlsplit

import jinja2

from guide import comments, pages
from guide.files import DOCS, EXAMPLES, LANGUAGES, SITE, BuildError, read, write


def base_url() -> str:
    """The public address of the site, ending in a slash, or "" when none is set."""
    url = os.environ.get("SITE_URL", "")
    parts = urlsplit(url)
    if url and not (parts.scheme in ("http", "https") and parts.netloc):
        raise BuildError(f"SITE_URL must start with https:// or http://, not {url!r}")
    return url and url.rstrip("/") + "/"


def publish() -> None:
    for language in LANGUAGES:
        _downloads(language)
    _render("root.html", "index.html")
    if base_url():
        names = [page.relative_to(DOCS / "en") for page in pages.pages("en")]
        paths = [quote(name.with_suffix(".html").as_posix()) for name in names]
        _render("sitemap.xml", "sitemap.xml", paths=paths)
    else:
        (SITE / "sitemap.xml").unlink(missing_ok=True)


def _render(template: str, target: str, **values: object) -> None:
    source = jinja2.Template(read(DOCS / "_templates" / template), autoescape=True)
    write(SITE / target, source.render(site_url=base_url(), **values))


def _downloads(language: str) -> None:
    folder = SITE / language
    shutil.rmtree(folder / "examples", ignore_errors=True)
    with zipfile.ZipFile(folder / "examples.zip", "w") as archive:
        for file in sorted(EXAMPLES.rglob("*.py")):
            name = f"examples/{file.relative_to(EXAMPLES).as_posix()}"
            source = comments.localized(read(file), language)
            write(folder / name, source)
            # ZipInfo has a fixed date, so equal builds give equal archives.
            archive.writestr(zipfile.ZipInfo(name), source, zipfile.ZIP_DEFLATED)
