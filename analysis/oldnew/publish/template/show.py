"""What prose calls `show`: the figures, tables and blocks of code that a chapter's cells made."""

import html
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from oldnew.errors import InputError
from oldnew.present.table import Pieces
from oldnew.publish.book import Chapter
from oldnew.publish.protocol import Item, Outcome
from oldnew.publish.template.markdown import Markdown, directive, escape, link, one_line

CELL_TARGET = re.compile(r"([\w-]+)(#cell-\d+)")


@dataclass
class Show:
    """Without `names`, such as "Figure 2" for ``fig-2``, references are left open. `titles` gathers what is shown."""

    chapter: Chapter
    outcome: Outcome
    names: Mapping[str, str] | None
    partial: bool = False
    titles: dict[str, Markdown] = field(default_factory=dict)
    cells_shown: int = 0

    def figure(self, key: str, *, alt: str, caller: Callable[[], str]) -> Markdown:
        item = self._item("figure", key)
        if not alt.strip():
            raise InputError(f"{key} needs alt text, for readers who cannot see it.")
        files = {kind.upper(): f"figures/{key}.{kind}" for kind in ("svg", "png", "pdf")}
        if name := item.value["download"]:
            files["CSV"] = f"{name}.csv"
        options = {"name": key, "alt": one_line(alt), "width": f"{item.value['width']}px"}
        return directive("figure", f"results/{files['SVG']}", self._caption(item, caller(), files), **options)

    def table(self, key: str, *, caller: Callable[[], str]) -> Markdown:
        item = self._item("table", key)
        columns = item.value["columns"]
        # The first column names the rows, even if by number.
        rules = ["--:" if position and each["numeric"] else "---" for position, each in enumerate(columns)]
        rows = zip(*([each["heading"], *each["cells"]] for each in columns), strict=True)
        header, *body = ([_markup(pieces) for pieces in row] for row in rows)
        lines = "\n".join(f"| {' | '.join(row)} |" for row in (header, rules, *body))
        caption = self._caption(item, caller(), {"CSV": f"{item.value['download']}.csv"})
        return directive("table", caption, lines, name=key)

    def source(self, key: str) -> Markdown:
        return directive("code-block", "python", self._item("source", key).value["text"], name=key)

    def printed(self, key: str) -> Markdown:
        return directive("code-block", "text", self._item("printed", key).value, name=key)

    def download(self, name: str) -> Markdown:
        return _file_link(f"{self._item('download', name).key}.csv", f"{name}.csv")

    def reference(self, *, caller: Callable[[], str]) -> Markdown:
        """What a ``numref`` role becomes."""
        key = html.unescape(caller())
        if self.names is not None and key not in self.names and not self.partial:
            raise InputError(f"No chapter shows {key!r}, so it has no number.")
        return Markdown(f"[{self._name(key)}](#{key})")

    def cell(self, number: int) -> Markdown:
        """A folded cell, after those that a condition has passed over. They ran too, so links can lead to them."""
        markup = ""
        while self.cells_shown < min(number, len(self.chapter.code)):
            self.cells_shown += 1
            code = self.chapter.code[self.cells_shown - 1]
            comment = re.match(r"# *(.+)", code)
            label = comment[1].rstrip(".") if comment else "Set-up" if "Page()" in code else " "
            tags = ["hide-input", *["passed-over"] * (self.cells_shown < number)]
            prompts = {"code_prompt_show": label, "code_prompt_hide": label}
            markup += directive("code-cell", "ipython3", code, tags=tags, mystnb=prompts)
        return Markdown(markup)

    def _item(self, kind: str, key: str) -> Item:
        if item := self.outcome.of_kind(kind).get(key):
            return item
        raise InputError(f"No cell calls page.{kind}({key!r}, ...).")

    def _name(self, key: str) -> str:
        return (self.names or {}).get(key, key)

    def _caption(self, item: Item, text: str, files: Mapping[str, str]) -> str:
        if not (text := one_line(text).strip()):
            raise InputError(f"{item.key} needs a caption.")
        title = re.match(r"\*\*(.+?)[.,:]?\*\*|(.+?)(?:\. |\.?$)", text)
        self.titles[item.key] = Markdown(title[1] or title[2] if title else text)
        links = [f'<a href="#cell-{item.cell}">Code</a>', *map(_file_link, files, files.values())]
        return (
            f'[{self._name(item.key)}]{{.caption-number}} {text} <span class="tools">{" ".join(links)}</span>'
        )


def _file_link(text: str, file: str) -> Markdown:
    return Markdown(f'<a href="results/{file}" download>{escape(text)}</a>')


def _markup(pieces: Pieces) -> str:
    return "".join(_piece(**piece) for piece in pieces)


def _piece(kind: str, text: str, **details: Any) -> str:
    if kind == "math":
        return "${}$".format(text.replace("|", r"\|"))
    if kind == "mark":
        return f"[{escape(text)}]{{.tone .{details['tone']}}}"
    if kind == "anchor":
        return f"[{escape(text)}]{{#{details['label']}}}"
    if kind == "text":
        return escape(text)
    if cell := CELL_TARGET.fullmatch(target := details["target"]):
        return f'<a class="to-cell" href="{cell[1]}.html{cell[2]}">{escape(text)}</a>'
    return link(text, target if target.startswith(("https://", "http://")) else f"#{target}")
