import csv
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from urllib.parse import quote

import pytest

from guide.files import EXAMPLES, read
from sites import parse

HERE = Path(__file__).parent
LANGUAGES = pytest.mark.parametrize("language", ["en", "zh"])


@cache
def text_of(file):
    return parse(file).article.get_text()


def results(page):
    page.wait_for_function("Search.status?.hidden")
    return page.eval_on_selector_all(
        "ul.search a", "all => all.map((a) => a.getAttribute('href'))"
    )


def search(page, language, query, base=""):
    page.goto(f"{base}{language}/search.html?q={quote(query)}")
    return results(page)


def paste(page, language, text):
    page.goto(f"{language}/index.html")
    page.locator(".sidebar-search").focus()
    page.keyboard.insert_text(text)
    page.keyboard.press("Enter")
    page.wait_for_url("**/search.html?*")
    return results(page)


@pytest.mark.parametrize(
    ("file", "share"), [("queries.tsv", 28 / 30), ("more_queries.tsv", 0.9)]
)
def test_queries_meet_their_rank(new_page, site, file, share):
    lines = read(HERE / file).splitlines()
    rows = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    pages, missed = {"en": new_page(), "zh": new_page()}, []
    for language, page in pages.items():
        search(page, language, "jit")
    for row in rows:
        # Ask the open search page again, to save loading it for every query.
        page = pages[row["lang"]]
        page.evaluate(
            "(q) => (Search.output.replaceChildren(), Search.query(q))", row["query"]
        )
        top = results(page)[: int(row["within_top"])]
        texts = [text_of(site / row["lang"] / name) for name in top]
        if not any(row["answer_contains"].lower() in text.lower() for text in texts):
            missed.append(f"{row['query']} -> {row['answer_contains']}: {top}")
    print(f"{len(rows) - len(missed)} of {len(rows)}", *missed, sep="\n")
    assert len(rows) - len(missed) >= share * len(rows)


@pytest.mark.parametrize(
    ("script", "entry"),
    [
        ("unregistered_member", "not-an-array"),
        ("static_array", "array-in-static-data"),
        ("constructor_checks_value", "tracer-in-if"),
        ("constructor_converts", "constructor-rejects-placeholder"),
        ("carry_changes_structure", "carry-mismatch"),
        ("map_over_two_structures", "tree-map-mismatch"),
        ("static_self", "unhashable-static-argument"),
        ("tracer_in_static_field", "leaked-tracer"),
        ("leaf_as_shape", "leaf-as-shape"),
        ("cycle", "cycle"),
    ],
)
def test_a_real_traceback_finds_its_entry(new_page, tmp_path, script, entry):
    source = read(EXAMPLES / f"errors/{script}.py").replace(
        "as error:\n", "as error:\n    raise\n"
    )
    for ours in ("Cart", "Wheel", "Curve", "Ball", "Track", "State", "Scaler", "Joint"):
        source = source.replace(ours, f"My{ours}Thing")
    (tmp_path / "train.py").write_text(source, encoding="utf-8")
    run = [sys.executable, tmp_path / "train.py"]
    traceback = subprocess.run(run, capture_output=True, text=True).stderr
    assert "Traceback" in traceback
    page = new_page()
    for language in ("en", "zh"):
        assert paste(page, language, traceback)[0] == f"errors/{entry}.html"


def test_a_long_paste_makes_a_short_address(new_page):
    frames = '  File "train.py", line 9, in step\n    return update(state)\n' * 400
    traceback = (
        frames + "ValueError: Comparator raised exception while sorting pytree keys."
    )
    page = new_page()
    assert len(traceback) > 20_000
    assert paste(page, "en", traceback)[0] == "errors/unsortable-dict-keys.html"
    assert len(page.url) < 2000
    assert search(page, "en", traceback)[0] == "errors/unsortable-dict-keys.html"


def test_a_query_stays_text(new_page):
    page = new_page()
    query = (
        "<class '__main__.X'> <img src=x onerror=\"document.title='run'\"> __proto__"
    )
    search(page, "en", query)
    assert page.locator("img").count() == 0 and page.title() != "run"
    assert page.input_value(".search-page input") == query


@pytest.mark.parametrize(
    ("language", "query", "notice"),
    [
        ("en", "zxqv banana", "No page matches"),
        ("zh", "红烧肉怎么做", "没有找到"),
        ("zh", "？", "没有找到"),
    ],
)
def test_no_match_says_so(new_page, language, query, notice):
    page = new_page()
    assert search(page, language, query) == []
    assert notice in page.locator("article").inner_text()


@LANGUAGES
def test_the_site_works_unpacked_in_another_folder(new_page, site, tmp_path, language):
    archive = shutil.make_archive(tmp_path / "site", "zip", site)
    shutil.unpack_archive(archive, tmp_path / "别的 folder")
    page = new_page()
    base = (tmp_path / "别的 folder").as_uri() + "/"
    assert (
        search(page, language, "register_dataclass", base)[0]
        == "register/dataclass.html"
    )
    page.locator("ul.search a").first.click()
    page.wait_for_selector(".copybtn", state="attached")
