"""Download a chapter of the tests' small book, open it untrusted in JupyterLab, and run it."""

import json
import os
import subprocess
import sys
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.publish.example import LABEL, Example

OFFLINE = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]


@pytest.fixture
def lab(tmp_path):
    """The address of a JupyterLab that has never seen a notebook, and so trusts none, and its folder."""
    folder, home = tmp_path / "downloads", tmp_path / "jupyter"
    folder.mkdir()
    places = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
    ]
    variables = os.environ | dict.fromkeys(places, str(home))
    with subprocess.Popen([*command, *OFFLINE], cwd=folder, env=variables) as server:
        try:
            while not list(home.glob("jpserver-*-open.html")):
                assert server.poll() is None
                time.sleep(0.1)
            known = json.loads(next(home.glob("jpserver-*.json")).read_text())
            yield f"{known['url']}lab/tree/{{}}?token={known['token']}", folder
        finally:
            server.terminate()


@pytest.fixture
def served(tmp_path):
    """From a folder, a browser may show a notebook instead of saving it."""
    files = partial(SimpleHTTPRequestHandler, directory=Example(tmp_path).output / "html")
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_downloaded_notebook_reads_like_its_page_and_runs(browser, served, lab):
    address, folder = lab
    with browser.new_context(viewport={"width": 1300, "height": 900}) as context:
        context.route(lambda url: not url.startswith("http://127.0.0.1:"), lambda route: route.abort())
        page = context.new_page()
        page.goto(f"{served}/tosses.html")
        with page.expect_download() as download:
            page.get_by_role("link", name="Notebook").click()
        download.value.save_as(folder / "tosses.ipynb")

        page.goto(address.format("tosses.ipynb"))
        prose = page.locator(".jp-MarkdownCell .jp-RenderedMarkdown")
        expect(prose.first).to_contain_text("How to run this notebook", timeout=60_000)
        expect(page.locator("[data-jupyter-id=References]")).to_have_count(1, timeout=30_000)
        expect(page.locator("#jp-main-statusbar")).to_contain_text("Idle", timeout=60_000)
        expect(page.locator("[data-icon$=not-trusted]")).to_be_visible()

        opening = prose.filter(has_text="A coin was tossed 12 times")
        expect(opening).to_contain_text(f"one side was called {LABEL}.")
        opening.get_by_role("link", name="Third et al., 1999").click()
        expect(prose.get_by_text("A book of tosses")).to_be_in_viewport()

        page.set_viewport_size({"width": 1300, "height": 6000})  # JupyterLab draws only the cells in view.
        exhibits = prose.filter(has_text="The chance of each count")
        expect(exhibits.locator("img")).to_have_count(2)
        for image in exhibits.locator("img").all():
            expect(image).to_have_js_property("naturalWidth", 1950)
        expect(exhibits.get_by_role("link", name="Figure S5")).to_be_visible()
        table = exhibits.locator("p:has-text('Table 1. The first few counts') + table")
        expect(table.locator("th mjx-container")).to_have_count(1)
        expect(table.locator("td").first).to_have_text(LABEL)

        page.locator(".lm-MenuBar-itemLabel", has_text="Run").click()
        page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
        expect(page.locator(".jp-CodeCell .jp-InputPrompt").last).to_have_text("[5]:", timeout=90_000)
        expect(page.locator(".jp-OutputArea img")).to_have_count(2)
        expect(page.locator(".jp-OutputArea table").first).to_contain_text("0.0002")
        expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
