"""The roles and directives that put a chapter's results into its prose. Results are never read as markup."""

import re
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective, SphinxRole

from oldnew.publish.site.staged import staged_page

log = logging.getLogger(__name__)

PIXELS_PER_POINT = 1.62  # so that a figure as wide as the PDF's page fills the site's column
LONG_TEXT = 28  # characters, past which a table's cell may wrap


def verbatim(text: str, *classes: str) -> nodes.inline:
    return nodes.inline("", text, classes=["value", "mathjax_ignore", *classes], support_smartquotes=False)


def link(text: str, address: str, *classes: str) -> nodes.reference:
    return nodes.reference("", "", verbatim(text), refuri=address, internal=True, classes=list(classes))


class Text(SphinxRole):
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        texts = staged_page(self.env)["texts"]
        if self.text not in texts:
            log.warning("no cell calls page.text(%s=...)", self.text, location=self.get_location())
        return [verbatim(texts.get(self.text, ""))], []


class Download(SphinxRole):
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        address = f"results/{self.text}.csv"
        if not (self.env.srcdir / "public" / address).is_file():
            log.warning("no cell calls page.download(%r, ...)", self.text, location=self.get_location())
        return [link(f"{self.text}.csv", address)], []


class Captioned(SphinxDirective):
    """What figures and tables share: a key that is also their label, a caption, and links under it."""

    required_arguments = 1
    has_content = True
    kind: str

    def make(self, key: str, given: dict[str, Any], caption: list[nodes.Node]) -> nodes.Element:
        raise NotImplementedError

    def run(self) -> list[nodes.Node]:
        key = self.arguments[0]
        given = staged_page(self.env)[f"{self.kind}s"].get(key)
        paragraphs = self.parse_content_to_nodes()
        if given is None:
            return self.complain(f"no cell calls page.{self.kind}({key!r}, ...)")
        if not paragraphs or not all(isinstance(paragraph, nodes.paragraph) for paragraph in paragraphs):
            return self.complain(f"{key} needs a caption of plain paragraphs")
        caption = [node for paragraph in paragraphs for node in (*paragraph.children, nodes.Text(" "))]
        made = self.make(key, given, caption)
        self.set_source_info(made)
        self.options["name"] = key
        self.add_name(made)
        return [made]

    def tools(self, given: dict[str, Any], label: str, address: str) -> nodes.inline:
        shown = given["cell"] in staged_page(self.env)["folded"]
        code = [link("Code", f"#cell-{given['cell']}")] if shown else []
        return nodes.inline("", "", *code, link(label, address), classes=["tools"])

    def complain(self, message: str) -> list[nodes.Node]:
        log.warning(message, location=self.get_location())
        return []


class Figure(Captioned):
    kind = "figure"
    option_spec: ClassVar[dict[str, Any]] = {"alt": directives.unchanged}

    def make(self, key: str, given: dict[str, Any], caption: list[nodes.Node]) -> nodes.Element:
        alt = " ".join(self.options.get("alt", "").split())
        if not alt:
            self.complain(f"{key} needs :alt: text, for readers who cannot see it")
        address = f"results/figures/{key}.svg"
        svg = (self.env.srcdir / "public" / address).read_text("utf-8")
        width, height = (
            round(float(points) * PIXELS_PER_POINT)
            for points in re.findall(r'<svg [^>]*width="([\d.]+)pt" height="([\d.]+)pt"', svg)[0]
        )
        picture = picture_node(address=address, alt=alt, width=width, height=height)
        return nodes.figure("", picture, nodes.caption("", "", *caption, self.tools(given, "SVG", address)))


class picture_node(nodes.General, nodes.Element):
    """An image that already lies among the results, so that Sphinx need not copy it."""


def visit_picture(writer: Any, node: picture_node) -> None:
    size = {"width": node["width"], "height": node["height"]}
    image = writer.emptytag(node, "img", "", src=node["address"], alt=node["alt"], **size)
    writer.body.append(f'<a class="picture" href="{node["address"]}">{image}</a>')
    raise nodes.SkipNode


class Table(Captioned):
    kind = "table"

    def make(self, key: str, given: dict[str, Any], caption: list[nodes.Node]) -> nodes.Element:
        columns = [nodes.colspec(colwidth=1) for _ in given["header"]]
        numeric = [False, *given["numeric"][1:]]  # The first column names the rows, even if by number.
        head = nodes.thead("", self.row(given["header"], numeric))
        body = nodes.tbody("", *(self.row(cells, numeric) for cells in given["rows"]))
        title = nodes.title("", "", *caption, self.tools(given, "CSV", f"results/{given['download']}.csv"))
        group = nodes.tgroup("", *columns, head, body, cols=len(columns))
        return nodes.table("", title, group, classes=["colwidths-auto"])

    def row(self, cells: list[dict[str, str]], numeric: list[bool]) -> nodes.row:
        row = nodes.row()
        for cell, holds_numbers in zip(cells, numeric, strict=True):
            long = len(cell["text"]) > LONG_TEXT and cell["kind"] != "math"
            classes = ["text-right"] * holds_numbers + ["long"] * long
            row += nodes.entry("", nodes.paragraph("", "", self.inside(cell)), classes=classes)
        return row

    def inside(self, cell: dict[str, str]) -> nodes.Node:
        if cell["kind"] == "math":
            self.env.get_domain("math").data["has_equations"][self.env.docname] = True
            return nodes.math("", cell["text"])
        if cell["kind"] == "mark":
            return verbatim(cell["text"], "tone", cell["tone"])
        if cell["kind"] != "link":
            return verbatim(cell["text"])
        if cell["target"].startswith(("https://", "http://")):
            return link(cell["text"], cell["target"])
        if re.fullmatch(r"[\w-]+#cell-\d+", cell["target"]):
            return link(cell["text"], cell["target"].replace("#", ".html#"), "to-cell")
        options = {"refdomain": "std", "reftype": "ref", "refexplicit": True, "refwarn": True}
        reference = addnodes.pending_xref("", verbatim(cell["text"]), reftarget=cell["target"], **options)
        self.set_source_info(reference)
        return reference


def setup(app: Sphinx) -> None:
    # These take the names that MyST-NB gives its own, which would need the results in the notebook's outputs.
    app.add_role("glue", Text(), override=True)
    app.add_role_to_domain("glue", "download", Download())
    app.add_directive_to_domain("glue", "figure", Figure, override=True)
    app.add_directive_to_domain("glue", "table", Table)
    app.add_node(picture_node, html=(visit_picture, None))
