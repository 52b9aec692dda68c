"""The index for ``theme/static/search.js``: every passage of prose, with a link that leads to it."""

import json
from collections.abc import Mapping
from pathlib import Path

from bs4 import NavigableString, Tag

KINDS = {
    "h1": "heading",
    "h2": "heading",
    "h3": "heading",
    "h4": "heading",
    "caption": "caption",
    "tr": "row",
}
NOT_PROSE = {"tools", "headerlink", "math", "cell", "toctree-wrapper", "label"}


def write_search_index(articles: Mapping[str, Tag], site: Path) -> None:
    """Also gives each passage an id, so write the articles afterwards."""
    index = []
    for name, article in articles.items():
        chapter, section = searchable_text(article.find_all("h1")[0]), ""
        for position, passage in enumerate(passages(article)):
            in_figure = passage.parent is not None and passage.parent.name == "figcaption"
            kind = "caption" if in_figure else KINDS.get(passage.name, "text")
            anchor, text = passage.attrs.setdefault("id", f"passage-{position}"), searchable_text(passage)
            section = text if passage.name == "h2" else section
            index.append([f"{name}.html", anchor, chapter, section, kind, text])
    # A script, because a page that was opened from a folder may not fetch a file.
    listed = json.dumps(index, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    (site / "_static" / "passages.js").write_text(f"const PASSAGES = {listed};\n", "utf-8")


def passages(parent: Tag) -> list[Tag]:
    children = [child for child in parent.children if isinstance(child, Tag) and is_prose(child)]
    return [
        each for tag in children for each in ([tag] if tag.name in ("p", "dt", *KINDS) else passages(tag))
    ]


def is_prose(tag: Tag) -> bool:
    return NOT_PROSE.isdisjoint(tag.get_attribute_list("class"))


def searchable_text(passage: Tag) -> str:
    def words(node: object) -> str:
        if isinstance(node, Tag) and is_prose(node):
            return "".join(map(words, node.children))
        return node if type(node) is NavigableString else ""

    cells = passage.find_all(["th", "td"]) if passage.name == "tr" else [passage]
    return " · ".join(" ".join(words(cell).split()) for cell in cells)
