"""What the options of an example line, the record and SITE_URL do to a page."""

import json
import socket
import urllib.request
from contextlib import suppress

import psutil

from guide.files import digest
from sites import printed, start, wait_for

MODEL = """import dataclasses, jax
@jax.tree_util.register_dataclass
@dataclasses.dataclass
class Model:
    weights: object
    mode: str = dataclasses.field(metadata={"static": True})
model = Model([jax.numpy.ones((2, 3))], "fast")
"""


def texts(page, selector):
    return [element.get_text().strip() for element in page.select(selector)]


def test_options_draw_highlight_and_fold(project):
    project.script("before", MODEL)
    project.script("after", MODEL + "print('answer')\n")
    project.page(
        "index",
        "# Home\n\n第一行，\n第二行。\n\n"
        + project.run_line("after", "draw=model diff=before.py fold")
        + project.run_line("hello")
        + f"```text\n{project.run_line('only_quoted')}```\n",
    )
    project.builds()
    page = project.html("zh/index")
    assert texts(page, ".hll") == ["print('answer')"]
    assert printed(page.select_one("details")) == "answer\n"
    assert texts(page, ".pytree .edge") == [".weights", "[0]"]
    assert texts(page, ".pytree .leaf") == ["叶子 float32[2, 3]"]
    assert texts(page, ".pytree .static") == ["静态 mode = 'fast'"]
    assert "第一行，第二行。" in page.get_text()
    code = '# 一条注释\nprint("hello # not a comment")'
    assert texts(page, ".cell_input pre")[1] == code
    assert project.published()["zh/examples/topic/hello.py"].decode() == code + "\n"


def test_a_version_label_is_shown_only_for_the_code_that_was_measured(project):
    source = "print('answer: yes')\n"
    project.script("hello", source)
    project.page("index", "# Home\n\n" + project.run_line("hello", "by-release"))
    entry = {
        "code": digest("topic/hello.py", source, []),
        "ran": ["0.6.2", "0.8.3", "0.9.2"],
        "failed": ["0.4.38"],
        "printed": {
            "0.6.2": "answer: no",
            "0.8.3": "answer: yes",
            "0.9.2": "answer: yes",
        },
    }
    project.write("examples/compat.json", json.dumps({"topic/hello.py": entry}))
    project.builds()
    page = project.html()
    assert texts(page, ".example-caption span") == [
        "Runs on JAX 0.6.2, 0.8.3, 0.9.2",
        "Not on 0.4.38",
    ]
    assert texts(page, ".releases td") == ["0.6.2", "no", "0.8.3 – 0.9.2", "yes"]

    project.script("hello", "print('answer: edited')\n")
    project.builds()
    assert not project.html().select(".example-caption span, .releases")


def test_site_url_adds_canonical_links_and_a_sitemap(project):
    base = "https://example.org/guide/"
    project.builds(SITE_URL=base.rstrip("/"))
    links = project.html("zh/index").select("link[rel=canonical], link[hreflang]")
    assert {link.get("hreflang"): link["href"] for link in links} == {
        None: f"{base}zh/index.html",
        "en": f"{base}en/index.html",
        "zh-CN": f"{base}zh/index.html",
    }
    assert (
        f"<loc>{base}zh/index.html</loc>" in project.published()["sitemap.xml"].decode()
    )

    project.builds(SITE_URL="")
    assert not any(base.encode() in content for content in project.published().values())


def test_serve_rebuilds_on_a_save(project):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def shows(text):
        with suppress(OSError), direct.open(f"http://127.0.0.1:{port}/zh/") as response:
            return text in response.read().decode()

    server = start(project.root, "--port", str(port), module="guide.serve")
    try:
        wait_for(lambda: shows("websocket-reload"))
        project.script("hello", "print(1234 * 2)\n")
        wait_for(lambda: shows("2468"))
    finally:
        for child in psutil.Process(server.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                child.kill()
        server.kill()
        server.communicate()
