import pytest
from axe_playwright_python.sync_playwright import Axe

from sites import PAGES

PHONE = {"width": 375, "height": 700}
LANGUAGES = pytest.mark.parametrize("language", ["en", "zh"])
UNFOLD_ALL = "document.querySelectorAll('details').forEach((d) => (d.open = true))"
MEASURE = """() => ({
  width: document.documentElement.scrollWidth,
  bytes: performance.getEntries().reduce((sum, e) => sum + (e.decodedBodySize ?? 0), 0),
  fonts: document.fonts.size,
  clipped: [...document.querySelectorAll(".cell_output pre")]
    .filter((pre) => pre.scrollWidth > pre.clientWidth).length,
})"""
# Furo glides to an anchor, and a glide under way undoes any other scroll.
ARRIVED_AT_ANCHOR = """() => {
  const section = document.querySelector(location.hash);
  const margin = parseFloat(getComputedStyle(section).scrollMarginTop);
  return Math.abs(section.getBoundingClientRect().top - margin) < 1;
}"""


@pytest.mark.parametrize("name", ["index", *PAGES])
def test_on_a_phone(new_page, name):
    page = new_page(viewport=PHONE)
    page.goto(f"{name}.html")
    page.evaluate(UNFOLD_ALL)
    measured = page.evaluate(MEASURE)
    assert measured["width"] <= PHONE["width"]
    assert 0 < measured["bytes"] <= 300_000
    assert measured["fonts"] == measured["clipped"] == 0


@LANGUAGES
def test_copy_and_download_give_the_script(new_page, site, language):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto(f"{language}/why.html")
    assert page.locator(".copybtn").count() == page.locator(".cell").count() == 3
    for index in range(3):  # The last one has highlighted lines.
        page.locator(".cell").nth(index).locator(".copybtn").click(force=True)
        copied = page.evaluate("navigator.clipboard.readText()")
        with page.expect_download() as download:
            page.locator(".script-download").nth(index).click()
        script = download.value.path().read_text(encoding="utf-8")
        assert copied + "\n" == script
        assert ("错误写法" in script) == (language == "zh" and index == 1)
        name = download.value.suggested_filename
        assert script == (site / language / "examples/start" / name).read_text("utf-8")


@pytest.mark.parametrize(("start", "other"), [("en", "zh"), ("zh", "en")])
def test_the_language_switch_keeps_the_place(new_page, base_url, start, other):
    page = new_page()
    page.goto(f"{start}/concepts/static-data.html#static-traces")
    page.wait_for_function(ARRIVED_AT_ANCHOR)
    page.evaluate(
        "document.querySelector('#static-config .cell')"
        ".scrollIntoView({behavior: 'instant'})"
    )
    page.click(".language-switch")
    page.wait_for_url(f"{base_url}{other}/concepts/static-data.html#static-config")

    page.goto(f"{start}/errors/carry-mismatch.html#carry-mismatch-wordings")
    page.wait_for_function(
        "scrollY + innerHeight >= document.documentElement.scrollHeight - 1"
    )
    page.click(".language-switch")
    page.wait_for_url(
        f"{base_url}{other}/errors/carry-mismatch.html#carry-mismatch-wordings"
    )

    page.goto(f"{start}/search.html?q=vmap")
    page.click(".language-switch")
    page.wait_for_url(f"{base_url}{other}/search.html?q=vmap")


@pytest.mark.parametrize(
    ("options", "first"),
    [
        ({"locale": "zh-TW"}, "zh"),
        ({"locale": "de-DE"}, "en"),
        ({"locale": "zh-CN", "java_script_enabled": False}, "en"),
    ],
)
def test_the_root_page_offers_both_languages(new_page, base_url, options, first):
    page = new_page(**options)
    page.goto("index.html")
    assert page.locator("a:visible").count() == 2
    page.locator("a").first.click()
    page.wait_for_url(f"{base_url}{first}/index.html")


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize(
    "address",
    [
        *("index.html", "en/index.html", "zh/why.html", "en/tutorial/ensemble.html"),
        *("zh/errors/index.html", "en/errors/tracer-in-if.html", "en/versions.html"),
        *("zh/cost.html", "en/glossary.html", "zh/register/dataclass.html"),
        *("zh/how-to/libraries.html", "en/search.html?q=vmap"),
    ],
)
def test_accessibility(new_page, address, scheme):
    page = new_page(color_scheme=scheme)
    page.goto(address)
    page.evaluate(UNFOLD_ALL)
    grave = [
        (violation["id"], [node["html"][:120] for node in violation["nodes"][:3]])
        for violation in Axe().run(page).response["violations"]
        if violation["impact"] in ("serious", "critical")
    ]
    assert grave == []
