"""What can be wrong with a page. Each function returns the faults that it finds, in words."""

import csv
import re
from functools import cache
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup

ON_A_PHONE = r"""async () => {
  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  const all = (selector) => [...document.querySelectorAll(selector)];
  const box = (element) => element.getBoundingClientRect();
  const overflow = () => Math.max(
    ...all("html, .bd-article-container, .bd-article").map((each) => each.scrollWidth - each.clientWidth));
  const folded = overflow();
  all("details").forEach((cell) => (cell.open = true));
  const prose = document.querySelector("article").cloneNode(true);
  prose.querySelectorAll("pre, code, .math, .for-copying, .cell, script").forEach((node) => node.remove());
  const first = document.querySelector("article :is(.cell, section > p:not(.subtitle, .author))");
  return [
    ...all("img").filter((image) => !image.naturalWidth).map((image) => `broken image ${image.src}`),
    ...all("article img").filter((image) => !image.alt).map((image) => `no alt text for ${image.src}`),
    ...all(".math")
      .filter((formula) => !formula.querySelector("mjx-container")
        || formula.querySelector("mjx-merror, mjx-mtext[style*='red']"))
      .map((formula) => `unrendered formula ${formula.textContent}`),
    ...(prose.textContent.match(/\$[^$]+\$|\\[a-z]{2,}|\{(cite|numref|ref|eq)\b\S*|:::|~~~|\{[{%.#]|&#/g) ?? [])
      .map((markup) => `raw markup ${markup}`),
    ...[folded, overflow()].filter((pixels) => pixels > 1).map((pixels) => `scrolls sideways by ${pixels} px`),
    ...all("article td").filter((cell) => box(cell).right > innerWidth || cell.scrollWidth > cell.clientWidth + 1)
      .map((cell) => `off the screen: ${cell.textContent}`),
    ...all(".downloads a, .tools a").filter((link) => Math.min(box(link).width, box(link).height) < 44)
      .map((link) => `too small to tap: ${link.textContent}`),
    ...(first?.matches(".cell") ? ["code before the first sentence"] : []),
  ];
}"""
ON_A_DESKTOP = """async () => {
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  return [...document.querySelectorAll("article table")]
    .filter((table) => table.matches(".stacked") || table.offsetWidth > table.parentElement.clientWidth + 1)
    .map((table) => `table ${table.id} does not fit a desktop`);
}"""
NUMBER = re.compile(r"[−-]?(?:\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d*\.?\d+)")


def in_browser(page, path):
    faults = []
    page.on("console", lambda said: said.type == "error" and faults.append(f"console error: {said.text}"))
    page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
    page.on("requestfailed", lambda request: faults.append(f"could not load {request.url}"))
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(path.as_uri())
    faults += page.evaluate(ON_A_PHONE)
    page.set_viewport_size({"width": 1300, "height": 900})
    return faults + page.evaluate(ON_A_DESKTOP)


@cache
def parsed(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


@cache
def attributes(path, name):
    return set(re.findall(rf' {name}="([^"]*)"', path.read_text("utf-8")))


def broken_links(path, site):
    for href in sorted(attributes(path, "href")):
        address = urlsplit(href)
        if address.scheme:
            continue
        target = (path.parent / unquote(address.path)).resolve() if address.path else path
        if not (target.is_file() and target.is_relative_to(site)):
            yield f"broken link {href}"
        elif address.fragment and unquote(address.fragment) not in attributes(target, "id"):
            yield f"broken anchor {href}"


def links_that_stop_short(path):
    """A link that leads to the top of a chapter must name that chapter, and not a passage in it."""

    def stems(text):
        return {word[:5] for word in re.findall(r"[a-z]{4,}", text.lower())}

    for link in parsed(path).select("article section > :is(p, ul, .admonition) a.internal[href*='.html']"):
        file, _, anchor = link["href"].partition("#")
        article = parsed(path.parent / file).article
        if anchor and article.find(id=anchor).find_previous("h1") is not None:
            continue
        if not stems(link.text) & stems(f"{article.h1.text} {file} chapter supplement"):
            yield f"“{link.text}” leads only to the top of {file}"


def tables_unlike_their_csv(path):
    """Each row's numbers, as they are rounded, must be numbers in the same row of the download."""
    for table in parsed(path).select("article table:has(.tools)"):
        with (path.parent / table.select_one(".tools a[href$='.csv']")["href"]).open(
            encoding="utf-8"
        ) as file:
            rows, shown = list(csv.reader(file))[1:], table.select("tbody tr")
        if len(rows) != len(shown):
            yield f"{table['id']} has {len(shown)} rows, and its CSV {len(rows)}"
            continue
        for fields, row in zip(rows, shown, strict=True):
            values = [float(field) for field in fields if re.fullmatch(r"-?[\d.]+(e[+-]?\d+)?", field)]
            words = " ".join(field for field in fields if re.search("[A-Za-z]{3}", field))
            for cell in row.select("td"):
                if re.search("[A-Za-z]", cell.text) or cell.select(".symbol"):
                    continue
                text = re.sub(r"[<>]\.\d+|\d/\d", "", cell.text)
                for number in NUMBER.findall(text):
                    if not (number.lstrip("−") in words or is_among(number, values, percent="%" in text)):
                        yield f"{number} of {table['id']} is no number in its CSV"


def is_among(number, values, *, percent):
    step = 10.0 ** -len(number.partition(".")[2])
    shown = float(number.replace("−", "-").replace(",", ""))
    # An effective sample size is rounded down.
    return any(
        -0.501 <= (value * (100 if percent else 1) - shown) / step < (1 if step == 1 else 0.501)
        for value in values
    )
