"""Every page of a built site, in Chromium with the network off. `make browser` runs this; `make test` does not."""

import os
import shutil
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import sync_playwright

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PHONE = {"width": 360, "height": 740}
DESKTOP = {"width": 1300, "height": 900}

CLIPPED_TABLES = """() => [...document.querySelectorAll("article table")]
  .filter((table) => table.offsetWidth > table.parentElement.clientWidth + 1)
  .map((table) => `table ${table.id} does not fit a desktop`)"""

FAULTS_ON_PAGE = r"""async () => {
  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  const all = (selector) => [...document.querySelectorAll(selector)];
  const overflow = () => Math.max(
    ...all("html, .bd-article-container, .bd-article").map((box) => box.scrollWidth - box.clientWidth));
  const folded = overflow();
  all("details").forEach((cell) => (cell.open = true));
  const prose = document.querySelector("article, .bd-search-container").cloneNode(true);
  prose.querySelectorAll("pre, code, .math, .value, .code-cell, script").forEach((node) => node.remove());
  return [
    ...all("img").filter((image) => !image.naturalWidth).map((image) => `broken image ${image.src}`),
    ...all("article img").filter((image) => !image.alt).map((image) => `no alt text for ${image.src}`),
    ...all(".math")
      .filter((formula) => !formula.querySelector("mjx-container")
        || formula.querySelector("mjx-merror, mjx-mtext[style*='red']"))
      .map((formula) => `unrendered formula ${formula.textContent}`),
    ...(prose.textContent.match(/\$[^$]+\$|\\[a-z]{2,}|\{(glue|cite|numref|ref|eq)\b\S*|:::/g) ?? [])
      .map((markup) => `raw markup ${markup}`),
    ...[folded, overflow()].filter((pixels) => pixels > 1).map((pixels) => `scrolls sideways by ${pixels} px`),
  ];
}"""


@pytest.fixture(scope="module")
def context():
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    assert chromium, "Install Chromium, or name it with CHROMIUM=/path/to/it."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield browser.new_context(offline=True, viewport=PHONE)
        browser.close()


def faults_in_browser(context, path):
    faults, page = [], context.new_page()
    page.on("console", lambda said: said.type == "error" and faults.append(f"console error: {said.text}"))
    page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
    page.on("requestfailed", lambda request: faults.append(f"could not load {request.url}"))
    page.goto(path.as_uri())
    faults += page.evaluate(FAULTS_ON_PAGE)
    page.set_viewport_size(DESKTOP)
    faults += page.evaluate(CLIPPED_TABLES)
    page.close()
    return faults


@cache
def parsed(path):
    soup = BeautifulSoup(path.read_text("utf-8"), "html.parser")
    return {tag["id"] for tag in soup.select("[id]")}, {tag["href"] for tag in soup.select("a[href]")}


def broken_links(path, site):
    for href in sorted(parsed(path)[1]):
        address = urlsplit(href)
        if address.scheme in ("http", "https", "mailto"):
            continue
        target = (path.parent / unquote(address.path)).resolve() if address.path else path
        if not (target.is_file() and target.is_relative_to(site)):
            yield f"broken link {href}"
        elif address.fragment and unquote(address.fragment) not in parsed(target)[0]:
            yield f"broken anchor {href}"


def test_page_is_sound(context, site, page_path):
    assert [*faults_in_browser(context, page_path), *broken_links(page_path, site)] == []


def test_no_file_holds_a_path_of_this_machine(site):
    checkout = str(Path(__file__).resolve().parents[2]).encode()
    files = [path for path in site.rglob("*") if path.is_file()]
    assert [path for path in files if checkout + b"/" in path.read_bytes()] == []


def test_a_link_to_a_cell_unfolds_it_and_leads_on_to_the_source(context, site):
    pages = sorted(site.glob("*.html"))
    links = [href for path in pages for href in sorted(parsed(path)[1]) if ".html#cell-" in href]
    assert links, "No page links to a cell of another, as a scorecard does."
    page = context.new_page()
    page.goto(f"{site.as_uri()}/{links[0]}")
    assert page.locator("details[open]").get_attribute("id") == urlsplit(links[0]).fragment
    cell = page.locator("details:has(a.source-link)").first
    cell.evaluate("cell => cell.open = true")
    cell.locator("a.source-link").first.click()
    page.wait_for_url("**/source/oldnew.*")
    assert page.locator(".source-page pre").is_visible()


def test_the_checks_find_what_they_look_for(context, tmp_path):
    path = tmp_path / "faulty.html"
    path.write_text(
        '<article><img src="gone.png"><span class="math">x</span> $y$ <a href="gone.html">a</a>'
        '<a href="#gone">b</a><p style="width: 900px">wide</p>'
        '<table style="width: 2000px"><tr><td>wider</td></tr></table></article><script>fail()</script>'
    )
    found = "\n".join([*faults_in_browser(context, path), *broken_links(path, tmp_path)])
    for fault in ("broken image", "no alt text", "unrendered formula", "raw markup", "broken link"):
        assert fault in found
    for fault in ("broken anchor", "scrolls sideways", "script error", "could not load", "does not fit"):
        assert fault in found
