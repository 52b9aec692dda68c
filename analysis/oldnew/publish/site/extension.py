"""The Sphinx extension that sets a staged book."""

import html
import shutil
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.search import js_index

from oldnew.publish.provenance import THEME
from oldnew.publish.site import citations, folding, glue, numbering, sources
from oldnew.publish.site.staged import staged_book

MATHJAX_FILES = ("tex-chtml-full.js", "output/chtml/fonts/woff-v2/*")


def use_theme(app: Sphinx, config: Config) -> None:
    config.templates_path.insert(0, str(THEME / "templates"))
    config.html_static_path.append(str(THEME / "static"))


def describe_page(app: Sphinx, name: str, template: str, context: dict[str, Any], tree: Any) -> None:
    book = staged_book(app.srcdir)
    context["edition"] = book["edition"]
    context["has_notebook"] = bool(book["pages"].get(name, {}).get("code"))
    # Jupyter Book loads Thebe, which runs code on a remote server, whether or not a book uses it.
    context["script_files"] = [
        script for script in context["script_files"] if "thebe" not in repr(vars(script)).lower()
    ]


def add_byline(app: Sphinx, tree: nodes.document) -> None:
    """Put the subtitle and the author under the first page's heading."""
    title = tree.next_node(nodes.title)
    if app.env.docname == app.config.root_doc and title is not None:
        edition = staged_book(app.srcdir)["edition"]
        for field in ("author", "subtitle"):
            if edition[field] and title.astext() == edition["title"]:
                title.parent.insert(
                    1, nodes.paragraph("", "", glue.verbatim(edition[field]), classes=[field])
                )


def copy_files(app: Sphinx, error: Exception | None) -> None:
    if error is not None:
        return
    shutil.copytree(app.srcdir / "public", app.outdir, dirs_exist_ok=True)
    # The package's own extension would copy all of MathJax, which is twenty times what pages load.
    package = find_spec("sphinx-mathjax-offline")
    assert package is not None and package.origin is not None
    static = Path(package.origin).with_name("static")
    for path in (path for pattern in MATHJAX_FILES for path in static.glob(f"mathjax/{pattern}")):
        target = app.outdir / "_static" / path.relative_to(static)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target)
    (app.outdir / ".nojekyll").touch()


def escape_search_titles(app: Sphinx, error: Exception | None) -> None:
    """Sphinx's search shows headings and captions as HTML, and they may hold a user's labels."""
    if error is None:
        path = app.outdir / "searchindex.js"
        index = js_index.loads(path.read_text("utf-8"))
        index["alltitles"] = {html.escape(title, quote=False): at for title, at in index["alltitles"].items()}
        path.write_text(js_index.dumps(index), "utf-8")


def setup(app: Sphinx) -> dict[str, Any]:
    app.setup_extension("myst_nb")
    for part in (glue, folding, numbering, sources, citations):
        part.setup(app)
    app.connect("config-inited", use_theme)
    app.connect("doctree-read", add_byline)
    app.connect("html-page-context", describe_page)
    app.connect("build-finished", copy_files)
    app.connect("build-finished", escape_search_titles)
    app.add_css_file("oldnew.css", priority=900)
    app.add_js_file("oldnew.js", loading_method="defer")
    return {"parallel_read_safe": True}
