"""A code cell on its page: folded, with an anchor, and with links to the package's source."""

import html
import re

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from oldnew.publish.site.sources import highlight, imported_names
from oldnew.publish.site.staged import staged_page


class FoldedCell(SphinxDirective):
    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        number, page = self.arguments[0], staged_page(self.env)
        code = page["code"][number]
        names = imported_names(*page["code"].values())
        label = "Parameters" if int(number) in page["parameters"] else label_of(code)
        markup = (
            f'<details class="code-cell mathjax_ignore" id="cell-{number}">'
            f"<summary><b>Code</b> <span>{html.escape(label)}</span></summary>"
            f"{highlight(code, names, prefix='source/')}</details>"
        )
        return [nodes.raw("", markup, format="html")]


def label_of(code: str) -> str:
    if comment := re.match(r"# *(.+)", code):
        return comment[1].rstrip(".")
    return "Set-up" if "Page()" in code else ""


def setup(app: Sphinx) -> None:
    app.add_directive("folded-cell", FoldedCell)
