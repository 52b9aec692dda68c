"""Lay out what Jupyter Book reads: the prose with its values, the results and the settings."""

import base64
import html
import json
import re
import shutil
from collections.abc import Mapping
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import Any

import yaml

from oldnew.publish.book import Book, read_yaml
from oldnew.publish.errors import BuildError
from oldnew.publish.execution.schedule import records_of
from oldnew.publish.protocol import RECORDS_FILE, Outcome
from oldnew.publish.settings import THEME, Imprint
from oldnew.publish.template.render import render_prose

INCLUDED_FILE = re.compile(r"^\s*[`:]{3,}\{(?:literalinclude|include|image|figure)\} +/?(\S+)", re.MULTILINE)
OUR_SETTINGS = ("title", "subtitle", "author", "series", "packages", "filters", "how_to_run")
# MyST-NB folds the cells. The site has its own search, so Sphinx need not index the page.
FRONT_MATTER = """---
file_format: mystnb
kernelspec: {name: python3, display_name: Python 3}
language_info: {name: python, pygments_lexer: ipython3}
nosearch: true
---
"""


def stage(book: Book, outcomes: Mapping[str, Outcome], imprint: Imprint, folder: Path) -> None:
    results = folder / "results"
    results.mkdir(parents=True)
    for name, markdown in render_prose(book, outcomes, imprint).items():
        write(folder / f"{name}.md", f"{FRONT_MATTER}{markdown}\n")
    for outcome in outcomes.values():
        for key, item in outcome.of_kind("figure").items():
            write(results / "figures" / f"{key}.svg", item.value["svg"])
            for kind in ("png", "pdf"):
                write(results / "figures" / f"{key}.{kind}", base64.b64decode(item.value[kind]))
        for key, item in outcome.of_kind("download").items():
            write(results / f"{key}.csv", item.value)
    if records := records_of(book, outcomes, outcomes):
        write(results / RECORDS_FILE, json.dumps([asdict(record) for record in records], indent=1))
    for name in included_files(book):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(book.folder / name, folder / name)
    write(folder / "_config.yml", yaml.safe_dump(config_of(book, imprint)))
    write(folder / "_toc.yml", yaml.safe_dump(toc_of(book)))


def included_files(book: Book) -> list[str]:
    """The bibliographies, and the files that prose includes."""
    names = [name for chapter in book.chapters for name in INCLUDED_FILE.findall(chapter.prose)]
    names += book.config.get("bibtex_bibfiles", [])
    for name in names:
        if ".." in Path(name).parts or Path(name).is_absolute() or not (book.folder / name).is_file():
            raise BuildError(f"There is no file {name} within the folder that holds _config.yml.")
    return names


def config_of(book: Book, imprint: Imprint) -> dict[str, Any]:
    own = {name: value for name, value in book.config.items() if name not in OUR_SETTINGS}
    sphinx = {
        "bibtex_bibfiles": own.pop("bibtex_bibfiles", []),
        "templates_path": [str(THEME / "templates")],
        "html_static_path": [str(THEME / "static")],
        "html_context": {
            "imprint": asdict(imprint),
            "notebooks": [chapter.name for chapter in book.chapters if chapter.code],
        },
    }
    # The theme would not escape the title.
    ours = {"title": html.escape(imprint.title), "sphinx": {"config": sphinx}}
    return merged(merged(read_yaml(THEME / "config.yml"), own), ours)


def merged(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    return base | {
        name: merged(base[name], value) if isinstance(base.get(name), dict) else value
        for name, value in over.items()
    }


def toc_of(book: Book) -> dict[str, Any]:
    root, *others = book.chapters
    parts = [
        ({"caption": caption} if caption else {}) | {"chapters": [{"file": c.name} for c in chapters]}
        for caption, chapters in groupby(others, key=lambda chapter: chapter.part)
    ]
    return {"format": "jb-book", "root": root.name} | ({"parts": parts} if parts else {})


def write(path: Path, content: str | bytes) -> None:
    if path.exists():
        raise BuildError(f"Two chapters both make {path.name}. Give one of them another key.")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
