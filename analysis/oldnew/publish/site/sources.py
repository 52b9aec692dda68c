"""The package's source as pages of the site, and links into it. Modules are parsed, never imported."""

import ast
import html
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import pygments
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer
from sphinx.application import Sphinx

from oldnew.publish.provenance import PACKAGE
from oldnew.publish.site.staged import staged_book

DOT = re.escape('<span class="o">.</span>')
NAME = re.compile(rf'(?<!{DOT})<span class="n">(\w+)</span>(?:{DOT}<span class="n">(\w+)</span>)?')


@dataclass(frozen=True)
class Place:
    """A module, or a line in it."""

    module: str
    line: int | None = None


@cache
def file_of(module: str) -> Path | None:
    package, *parts = module.split(".")
    stem = PACKAGE.joinpath(*parts)
    files = [stem / "__init__.py", stem.with_suffix(".py")] if package == PACKAGE.name else []
    return next((file for file in files if file.is_file()), None)


@cache
def source_of(module: str) -> str:
    file = file_of(module)
    return file.read_text("utf-8") if file else ""


@cache
def parse(code: str) -> ast.Module:
    try:
        return ast.parse(code)
    except SyntaxError:  # A cell may hold IPython's magics.
        return ast.Module([], [])


@cache
def locate(module: str, name: str) -> Place | None:
    if file_of(f"{module}.{name}"):
        return Place(f"{module}.{name}")
    for node in parse(source_of(module)).body:
        targets = node.targets if isinstance(node, ast.Assign) else [getattr(node, "target", node)]
        defined = [
            getattr(part, "id", None) for target in targets for part in getattr(target, "elts", [target])
        ]
        if name in (*defined, getattr(node, "name", None)):
            return Place(module, node.lineno)
    for statement in ast.walk(parse(source_of(module))):
        if isinstance(statement, ast.ImportFrom) and statement.module not in (None, module):
            for alias in statement.names:
                if name == (alias.asname or alias.name):
                    return locate(statement.module, alias.name)
    return None


@cache
def imported_names(*codes: str) -> dict[str, Place]:
    found: dict[str, Place | None] = {}
    for node in (node for code in codes for node in ast.walk(parse(code))):
        if isinstance(node, ast.ImportFrom) and node.module and file_of(node.module):
            found |= {alias.asname or alias.name: locate(node.module, alias.name) for alias in node.names}
        elif isinstance(node, ast.Import):
            found |= {
                alias.asname or alias.name: Place(alias.name) for alias in node.names if file_of(alias.name)
            }
    return {name: place for name, place in found.items() if place}


def resolve(names: Mapping[str, Place], name: str, attribute: str | None) -> Place | None:
    place = names.get(name)
    if place and place.line is None and attribute:
        return locate(place.module, attribute) or place
    return place


def highlight(code: str, names: Mapping[str, Place], *, prefix: str = "", **options: Any) -> str:
    def linked(found: re.Match[str]) -> str:
        place = resolve(names, found[1], found[2])
        if place is None:
            return found[0]
        address = f"{prefix}{place.module}.html" + (f"#line-{place.line}" if place.line else "")
        return f'<a class="source-link" href="{address}">{found[0]}</a>'

    return NAME.sub(linked, pygments.highlight(code, PythonLexer(stripnl=False), HtmlFormatter(**options)))


def source_pages(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    """A page for each module that can be reached by links from a cell."""
    chapters = [page["code"].values() for page in staged_book(app.srcdir)["pages"].values()]
    markups = [highlight(cell, imported_names(*cells)) for cells in chapters for cell in cells]
    seen: set[str] = set()
    while markups:
        for module in set(re.findall(r'class="source-link" href="([\w.]+)\.html', markups.pop())) - seen:
            seen.add(module)
            code = source_of(module)
            markups.append(highlight(code, imported_names(code), linespans="line"))
            body = f'<section class="source-page mathjax_ignore"><h1>{module}</h1>{markups[-1]}</section>'
            yield f"source/{module}", {"title": html.escape(module), "body": body}, "page.html"


def setup(app: Sphinx) -> None:
    app.connect("html-collect-pages", source_pages)
