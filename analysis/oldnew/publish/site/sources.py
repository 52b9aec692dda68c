"""The packages' source as pages of the site, and links into it."""

import re
from collections.abc import Mapping
from pathlib import Path

import pygments
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from oldnew.publish.python_source import Packages, Place

DOT = re.escape('<span class="o">.</span>')
NAME = re.compile(rf'(?<!{DOT})<span class="n[fc]?">(\w+)</span>(?:{DOT}<span class="n">(\w+)</span>)?')


class SourcePages:
    """Remembers the modules that it has linked to."""

    def __init__(self, packages: Packages) -> None:
        self.packages = packages
        self._linked: set[str] = set()

    def with_links(self, highlighted: str, names: Mapping[str, Place], *, folder: str = "source/") -> str:
        def linked(found: re.Match[str]) -> str:
            place = names.get(found[1])
            if place is None:
                return found[0]
            if place.line is None and found[2]:
                place = self.packages.locate(place.module, found[2]) or place
            self._linked.add(place.module)
            address = f"{folder}{place.module}.html" + (f"#line-{place.line}" if place.line else "")
            return f'<a class="source-link" href="{address}">{found[0]}</a>'

        return NAME.sub(linked, highlighted)

    def write_pages(self, site: Path) -> None:
        """A page for each module that links lead to. Sphinx has set the frame once, since that is slow."""
        blank = site / "source" / "blank.html"
        frame = blank.read_text("utf-8")
        blank.unlink()
        written: set[str] = set()
        while waiting := self._linked - written:
            for module in waiting:
                code = self.packages.modules[module]
                markup = pygments.highlight(code, PythonLexer(stripnl=False), HtmlFormatter(linespans="line"))
                markup = self.with_links(markup, self.packages.imported(code), folder="")
                page = frame.replace("NAME-OF-MODULE", module).replace("CODE-OF-MODULE", markup)
                blank.with_name(f"{module}.html").write_text(page, "utf-8")
            written |= waiting
