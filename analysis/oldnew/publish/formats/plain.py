"""An article without what only the site needs, in HTML that pandoc understands."""

import copy
import re
from typing import Any

from bs4 import Tag

from oldnew.publish.markup import having, new, parsed

ONLY_ON_SCREEN = {"tools", "headerlink", "toctree-wrapper", "subtitle", "author", "label", "backrefs"}
HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]


def plain_article(markup: str, *, symbols_as_text: bool = False) -> Tag:
    """Footnotes become ``span.footnote``, and numbered formulas ``div.equation`` with a ``data-number``."""
    article = parsed(markup).find_all("article")[0]
    for tag in article.find_all():
        if tag.name == "colgroup" or not ONLY_ON_SCREEN.isdisjoint(tag.get_attribute_list("class")):
            tag.extract()
    for link in having(article, "a", "image-reference"):
        link.name, link.attrs = "p", {}
    for code in article.find_all("pre"):
        code.replace_with(new("pre", new("code", code.get_text().rstrip())))
    for symbol in having(article, "span", "symbol"):
        if not symbols_as_text or having(symbol, "span", "math"):
            symbol.replace_with(new("script", str(symbol["data-tex"]), type="math/tex"))
    for formula in having(article, "div", "math"):
        number = "".join(tag.extract().get_text() for tag in having(formula, "span", "eqno"))
        latex = formula.get_text().strip()[2:-2]
        # Sphinx wraps every formula of several lines in this, which upsets one that aligns itself.
        latex = re.sub(r"^\\begin\{split\}(\s*\\begin\{aligned\}.*)\\end\{split\}$", r"\1", latex, flags=re.S)
        formula.clear()
        formula.append(new("p", new("script", latex, type="math/tex; mode=display")))
        formula["class"], formula["data-number"] = "equation", number
    notes = {f"#{note['id']}": note.extract() for note in having(article, "aside", "footnote")}
    for mark in having(article, "a", "footnote-reference"):
        paragraphs = map(copy.copy, notes[str(mark["href"])].find_all("p"))
        content: list[Any] = [node for paragraph in paragraphs for node in (" ", *paragraph.contents)]
        mark.replace_with(new("span", *content[1:], class_="footnote"))
    return article


def without_cells(article: Tag) -> Tag:
    for cell in having(article, "div", "cell"):
        cell.extract()
    return article


def retitle(article: Tag, title: str, *, alone: bool) -> None:
    """A document begins with the book's title, so its first chapter does not repeat it."""
    heading = article.find_all("h1")[0]
    if heading.get_text().split() != title.split():
        return
    if not alone:
        heading.string = "Summary"
        return
    heading.extract()
    for lower in article.find_all(HEADINGS):
        lower.name = HEADINGS[HEADINGS.index(lower.name) - 1]


def as_running_text(article: Tag) -> None:
    """For formats that have no styles of ours: captions, equations and boxes are told apart by their text."""
    for number in having(article, "span", "caption-number"):
        number.name, number.attrs, number.string = "strong", {}, f"{number.get_text()}."
    for equation in having(article, "div", "equation"):
        if label := equation["data-number"]:
            script = equation.find_all("script")[0]
            script.string = rf"{script.string} \qquad {label}"
    for box in having(article, "div", "admonition"):
        box.name = "blockquote"
    for title in having(article, "p", "admonition-title"):
        title.wrap(new("p"))
        title.name, title.attrs = "strong", {}
    for cell in article.find_all(["th", "td"]):
        cell["style"] = f"text-align: {side_of(cell)}"
        for paragraph in cell.find_all("p"):
            paragraph.unwrap()


def side_of(cell: Tag) -> str:
    classes = cell.get_attribute_list("class")
    return "right" if "text-right" in classes else "center" if "text-center" in classes else "left"


def is_web_address(address: object) -> bool:
    return str(address).startswith(("http:", "https:", "mailto:"))
