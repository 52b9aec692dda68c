"""Join the site's pages into one document for print.

What HTML cannot say to pandoc is marked by `call`, which names a function in ``theme/book.typ``.
"""

import json
import re
from collections.abc import Mapping

from bs4 import Tag

from oldnew.publish.book import Book
from oldnew.publish.formats.plain import (
    HEADINGS,
    is_web_address,
    plain_article,
    retitle,
    side_of,
    without_cells,
)
from oldnew.publish.markup import having, new

SENTENCE = 50  # characters
# By an element's class.
CALLS = {
    "admonition": "aside",
    "admonition-title": "aside-title",
    "rubric": "aside-title",
    "citation": "reference",
    "footnote": "footnote",
}


def manuscript(markups: Mapping[str, str], book: Book, title: str) -> str:
    articles = {name: without_cells(plain_article(markup)) for name, markup in markups.items()}
    link_across(articles)
    retitle(articles[book.chapters[0].name], title, alone=len(articles) == 1)
    document, part = [], None
    for chapter in book.chapters:
        article = articles[chapter.name]
        for convert in (figures, tables, asides):
            convert(article)
        document.append(str(call(article, "chapter", chapter.part, chapter.part not in (part, None))))
        part = chapter.part
    return "\n".join(document)


def call(tag: Tag, function: str, *arguments: object, inline: bool = False) -> Tag:
    """Turn an element into a call of a Typst function, which gets its content as the last argument."""
    listed = ", ".join(
        "none" if value is None else json.dumps(value, ensure_ascii=False) for value in arguments
    )
    tag.name, tag.attrs = "span" if inline else "div", {"data-call": f"{function}({listed})"}
    return tag


def link_across(articles: dict[str, Tag]) -> None:
    """Make links between pages into links within the document, and drop those that lead out of it."""
    targets = {
        f"{name}#{tag['id']}": tag for name, page in articles.items() for tag in page.find_all(id=True)
    }
    targets |= {f"{name}#": page.find_all("section")[0] for name, page in articles.items()}
    labels: dict[str, str] = {}
    for name, article in articles.items():
        for link in article.find_all("a", href=True):
            page, _, anchor = str(link["href"]).partition("#")
            target = f"{page.removesuffix('.html') or name}#{anchor}"
            if target in targets:
                call(link, "refer", labels.setdefault(target, f"to-{len(labels)}"), inline=True)
            elif is_web_address(page):
                link.attrs = {"href": link["href"]}
            else:
                link.unwrap()
    for target, label in labels.items():
        place_anchor(targets[target], call(new("span"), "anchor", label, inline=True))
    for tag in targets.values():
        tag.attrs.pop("id", None)  # Two pages may have the same.


def place_anchor(target: Tag, anchor: Tag) -> None:
    # Sphinx gives a section its further labels as empty spans.
    section = target.parent if target.name == "span" else target
    if section is not None and section.name == "section":
        # Not within the heading, which the contents repeat.
        section.find_all(HEADINGS)[0].insert_before(anchor)
    elif "equation" in target.get_attribute_list("class"):
        target.insert_before(anchor)
    else:
        (target.select_one("figcaption p, caption, p") or target).insert(0, anchor)


def caption_of(caption: Tag) -> Tag:
    for number in having(caption, "span", "caption-number"):
        call(number, "caption-number", inline=True)
    return call(caption, "caption", caption.name == "caption")  # A table's caption sticks to what follows.


def figures(article: Tag) -> None:
    for image in article.find_all("img"):
        alt = re.sub(r"[\x00-\x1f]", " ", str(image.get("alt", "")))
        image.replace_with(call(new("span"), "picture", image["src"], alt, inline=True))
    for caption in article.find_all("figcaption"):
        caption_of(caption)
    for figure in article.find_all("figure"):
        call(figure, "plate")


def tables(article: Tag) -> None:
    for table in article.find_all("table"):
        for cell in table.find_all(["th", "td"]):
            align(cell)
        rows = [row.find_all(["th", "td"]) for row in table.find_all("tr")]
        characters = sum(map(narrowest, zip(*rows, strict=False)))
        captions = [caption_of(caption.extract()) for caption in table.find_all("caption")]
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
    side = side_of(cell)
    if cell.name == "td" and side == "right" and "long" not in cell.get_attribute_list("class"):
        for text in cell.find_all(string=True):
            if text.parent is not None and text.parent.name != "script":
                text.replace_with(str(text).replace(" ", "\N{NO-BREAK SPACE}"))
    cell.attrs = {"style": f"text-align: {side}"}


def narrowest(column: tuple[Tag, ...]) -> int:
    """How many characters wide a column must be: its longest word, or enough to keep a sentence readable."""
    texts = (re.sub(r"\\[a-zA-Z]+", "x", "".join(map(str, cell.find_all(string=True)))) for cell in column)
    return max(max(min(len(text) // 3, 26), *map(len, re.split(r"[ \n]", text))) for text in texts)


def asides(article: Tag) -> None:
    for tag in article.find_all(["section", "div", "span", "p"]):
        classes = tag.get_attribute_list("class")
        if "equation" in classes:
            call(tag, "equation", tag["data-number"] or None)
        elif "tone" in classes:
            call(tag, "tone", classes[-1], inline=True)
        elif function := next((CALLS[name] for name in classes if name in CALLS), None):
            call(tag, function, inline=tag.name == "span")
        elif tag.name != "p" and "data-call" not in tag.attrs:
            tag.unwrap()
