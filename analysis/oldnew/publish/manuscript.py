"""Join the site's pages into one document for print.

What HTML cannot say to pandoc is marked by `call`, which names a function in ``theme/book.typ``.
"""

import json
import re
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag

ONLY_ON_SCREEN = (
    ".code-cell, .tools, .headerlink, .toctree-wrapper, p.subtitle, p.author, .citation > .label, .backrefs, "
    "colgroup"
)
HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]
SENTENCE = 50  # characters


def manuscript(site: Path, book: dict[str, Any]) -> str:
    articles = {name: read_article(site / f"{name}.html") for name in book["pages"]}
    link_across(articles)
    document, part = [], None
    for position, (name, article) in enumerate(articles.items()):
        for convert in (footnotes, formulas, figures, tables, asides):
            convert(article)
        if position == 0:
            retitle(article, book["edition"]["title"], alone=len(articles) == 1)
        opens = book["pages"][name]["part"] if book["pages"][name]["part"] != part else None
        part = book["pages"][name]["part"]
        document.append(str(call(article, "chapter", part, opens is not None)))
    return "\n".join(document)


def read_article(path: Path) -> Tag:
    article = BeautifulSoup(path.read_text("utf-8"), "html.parser").select("article.bd-article")[0]
    for element in article.select(ONLY_ON_SCREEN):
        element.extract()
    return article


def new(name: str, *children: Tag | str, **attributes: str) -> Tag:
    tag = Tag(name=name, attrs=attributes)
    tag.extend(children)
    return tag


def call(tag: Tag, function: str, *arguments: object, inline: bool = False) -> Tag:
    """Turn an element into a call of a Typst function, which gets its content as the last argument."""
    listed = ", ".join(
        "none" if value is None else json.dumps(value, ensure_ascii=False) for value in arguments
    )
    tag.name, tag.attrs = "span" if inline else "div", {"data-call": f"{function}({listed})"}
    return tag


def link_across(articles: dict[str, Tag]) -> None:
    """Make links between pages into links within the document, and drop those that lead out of it."""
    targets = {f"{name}#{tag['id']}": tag for name, page in articles.items() for tag in page.select("[id]")}
    targets |= {f"{name}#": page.select("section")[0] for name, page in articles.items()}
    labels: dict[str, str] = {}
    for name, article in articles.items():
        for link in article.select("a[href]:not(.footnote-reference, .picture)"):
            page, _, anchor = str(link["href"]).partition("#")
            target = f"{page.removesuffix('.html') or name}#{anchor}"
            if target in targets:
                call(link, "refer", labels.setdefault(target, f"to-{len(labels)}"), inline=True)
            elif re.match(r"https?:|mailto:", page):
                link.attrs = {"href": link["href"]}
            else:
                link.unwrap()
    for target, label in labels.items():
        place_anchor(targets[target], call(new("span"), "anchor", label, inline=True))


def place_anchor(target: Tag, anchor: Tag) -> None:
    # Sphinx gives a section its further labels as empty spans.
    section = target.parent if target.name == "span" else target
    if section is not None and section.name == "section":
        # Not within the heading, which the contents repeat.
        section.select(",".join(HEADINGS))[0].insert_before(anchor)
    else:
        (target.select_one("figcaption p, caption, p") or target).insert(0, anchor)


def retitle(article: Tag, title: str, *, alone: bool) -> None:
    """The title page has the book's title, so the first page does not repeat it."""
    heading = article.select("h1")[0]
    if heading.get_text() != title:
        return
    if not alone:
        heading.string = "Summary"
        return
    heading.extract()
    for lower in article.find_all(HEADINGS):
        lower.name = HEADINGS[HEADINGS.index(lower.name) - 1]


def footnotes(article: Tag) -> None:
    notes = {f"#{note['id']}": note for note in article.select("aside.footnote")}
    for mark in article.select("a.footnote-reference"):
        paragraphs = [paragraph.__copy__() for paragraph in notes[str(mark["href"])].select("p")]
        content = [node for paragraph in paragraphs for node in (*paragraph.contents, " ")]
        mark.replace_with(call(new("span", *content), "footnote", inline=True))  # type: ignore[arg-type]
    for note in notes.values():
        note.extract()


def formulas(article: Tag) -> None:
    for formula in article.select("span.math, div.math"):
        anchors = [anchor.extract() for anchor in formula.select("[data-call]")]
        number = next((tag.extract().get_text() for tag in formula.select(".eqno")), None)
        latex = formula.get_text().strip()[2:-2]
        # Sphinx wraps every formula of several lines in this, which upsets one that aligns itself.
        latex = re.sub(r"^\\begin\{split\}(\s*\\begin\{aligned\}.*)\\end\{split\}$", r"\1", latex, flags=re.S)
        if formula.name == "span":
            formula.replace_with(new("script", latex, type="math/tex"))
        else:
            script = new("p", new("script", latex, type="math/tex; mode=display"))
            formula.replace_with(*anchors, call(new("div", script), "equation", number))


def caption_of(caption: Tag) -> Tag:
    for number in caption.select(".caption-number"):
        number.string = number.get_text().strip()
        call(number, "caption-number", inline=True)
    return call(caption, "caption", caption.name == "caption")  # A table's caption sticks to what follows.


def figures(article: Tag) -> None:
    for image in article.select("img"):
        alt = re.sub(r"[\x00-\x1f]", " ", str(image.get("alt", "")))
        image.replace_with(call(new("span"), "picture", image["src"], alt, inline=True))
    for link in article.select("a.picture"):
        link.name, link.attrs = "p", {}
    for caption in article.select("figcaption"):
        caption_of(caption)
    for figure in article.select("figure"):
        call(figure, "plate")


def tables(article: Tag) -> None:
    for table in article.select("table"):
        for cell in table.select("th, td"):
            align(cell)
        rows = [row.select("th, td") for row in table.select("tr")]
        characters = sum(map(narrowest, zip(*rows, strict=False)))
        captions = [caption_of(caption.extract()) for caption in table.select("caption")]
        table.attrs = {"class": "typst:no-figure"}
        if shares := column_shares(list(zip(*rows, strict=False))):
            table.insert(0, new("colgroup", *shares))
        grid = table.wrap(call(new("div"), "fitted", characters, len(rows[0]), bool(shares)))
        grid.wrap(call(new("div"), "tabular")).insert(0, new("div", *captions))


def column_shares(columns: list[tuple[Tag, ...]]) -> list[Tag]:
    """In a table of sentences, the column that says most gets most room. Typst would give each the same."""
    lengths = [sum(len(cell.get_text()) for cell in column) / len(column) for column in columns]
    if sum(length > SENTENCE for length in lengths) < 2:
        return []
    widths = [
        max(length / 2, 1.3 * narrowest(column) + 3) for length, column in zip(lengths, columns, strict=True)
    ]
    return [new("col", style=f"width: {100 * width / sum(widths):.1f}%") for width in widths]


def align(cell: Tag) -> None:
    classes = cell.get_attribute_list("class")
    side = "right" if "text-right" in classes else "center" if "text-center" in classes else "left"
    if cell.name == "td" and side == "right" and "long" not in classes:
        for value in cell.select(".value"):
            value.string = value.get_text().replace(" ", "\N{NO-BREAK SPACE}")
    cell.attrs = {"style": f"text-align: {side}"}


def narrowest(column: tuple[Tag, ...]) -> int:
    """How many characters wide a column must be: its longest word, or enough to keep a sentence readable."""
    texts = (re.sub(r"\\[a-zA-Z]+", "x", "".join(map(str, cell.find_all(string=True)))) for cell in column)
    return max(max(min(len(text) // 3, 26), *map(len, re.split(r"[ \n]", text))) for text in texts)


def asides(article: Tag) -> None:
    for selector, function in {"div.admonition": "aside", "div.citation": "reference"}.items():
        for element in article.select(selector):
            call(element, function)
    for title in article.select("p.admonition-title, p.rubric"):
        call(title, "aside-title")
    for tone in article.select("span.tone"):
        call(tone, "tone", tone.get_attribute_list("class")[-1], inline=True)
    for code in article.select("pre"):
        code.replace_with(new("pre", new("code", code.get_text().rstrip())))
    for wrapper in article.select("section, span:not([data-call]), div:not([data-call])"):
        wrapper.unwrap()
