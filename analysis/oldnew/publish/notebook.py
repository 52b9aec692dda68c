"""A chapter as a notebook to download: its code, its figures and tables, and prose that Jupyter can show."""

import html
import json
import re
import string
from collections.abc import Iterable, Mapping
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from oldnew.publish.book import Cell
from oldnew.publish.protocol import Item, Outcome

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
GLUE = re.compile(r"\{glue\}`([^`]+)`")
# What only Sphinx understands, and what a notebook shows in its place.
PLAIN_MARKDOWN = [
    (r"^\([\w-]+\)=\n|^% .*\n?", ""),
    (r"^:{3,}\{glue:\w+\} (\S+)\n(?::\w+:.*\n(?:  .*\n)*)*\s*", r"`\1` "),
    (r"^:{3,}\{\w+\} *(.+)$", r"**\1**\n"),
    (r"^:{3,}.*$", ""),
    (r"\$\$ \([\w-]+\)", "$$"),
    (r"\{[\w:]+\}`([^`<]+?) *<[^`]+>`", r"\1"),
    (r"\{[\w:]+\}(`[^`]+`)", r"\1"),
]


def as_notebook(cells: Iterable[Cell], outcome: Outcome, texts: Mapping[str, str], banner: str | None) -> str:
    made = [new_markdown_cell(f"> {literal(banner)}")] if banner else []
    for cell in cells:
        if not cell.number:
            made.append(new_markdown_cell(plain_markdown(cell.source, texts)))
            continue
        shown = [item for item in outcome.items if item.cell == cell.number]
        outputs = [output_of(item) for item in shown if item.kind in ("figure", "table")]
        tags = {"tags": ["parameters"]} if cell.holds_parameters else {}
        made.append(new_code_cell(cell.source, outputs=outputs, metadata=tags))
    for position, notebook_cell in enumerate(made):
        notebook_cell.id = f"c{position}"  # Random by default, which would make every build differ.
    return json.dumps(new_notebook(cells=made, metadata={"kernelspec": KERNEL}), indent=1) + "\n"


def plain_markdown(prose: str, texts: Mapping[str, str]) -> str:
    # Values go in last, so that nothing in them is read as markup.
    prose = GLUE.sub("\0\\1\0", prose)
    for pattern, replacement in PLAIN_MARKDOWN:
        prose = re.sub(pattern, replacement, prose, flags=re.MULTILINE)
    return re.sub("\0(.+?)\0", lambda key: literal(texts.get(key[1], key[1])), prose).strip()


def literal(text: str) -> str:
    """Markdown that shows the text as it is."""
    if re.fullmatch(r"[\w .,%−]*", text) and "_" not in text:
        return text
    escaped = "".join(f"&#{ord(c)};" if c in string.punctuation or c in "\r\n" else c for c in text)
    return f'<span class="mathjax_ignore tex2jax_ignore">{escaped}</span>'


def output_of(item: Item) -> NotebookNode:
    data = {"image/svg+xml": item.value} if item.kind == "figure" else {"text/html": as_html(item.value)}
    return new_output("display_data", data)


def as_html(table: Mapping[str, Any]) -> str:
    def row(cells: list[dict[str, str]], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{html.escape(cell['text'])}</{tag}>" for cell in cells) + "</tr>"

    body = "\n".join(row(cells, "td") for cells in table["rows"])
    head = row(table["header"], "th")
    return f'<table class="mathjax_ignore tex2jax_ignore"><thead>{head}</thead><tbody>{body}</tbody></table>'
