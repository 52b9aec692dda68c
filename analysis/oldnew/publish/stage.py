"""Lay out what Jupyter Book reads: the shown prose, the cells' results, and the files to download."""

import html
import json
import re
import shutil
from collections.abc import Mapping
from dataclasses import asdict, replace
from itertools import groupby
from pathlib import Path
from typing import Any

import yaml

from oldnew.publish.book import Book, Cell, Chapter, read_yaml
from oldnew.publish.conditions import apply_conditions
from oldnew.publish.errors import BuildError
from oldnew.publish.notebook import as_notebook
from oldnew.publish.protocol import RECORDS_FILE, Outcome
from oldnew.publish.provenance import THEME
from oldnew.publish.schedule import records_of
from oldnew.publish.settings import Edition

INCLUDED_FILE = re.compile(r"^\s*[`:]{3,}\{(?:literalinclude|include|image|figure)\} +/?(\S+)", re.MULTILINE)
OUR_SETTINGS = ("title", "subtitle", "author", "series")


def stage(book: Book, outcomes: Mapping[str, Outcome], edition: Edition, folder: Path) -> None:
    """Fill `folder`. Its ``public`` subfolder goes into the site as it is."""
    pages = {
        chapter.name: stage_chapter(chapter, outcomes[chapter.name], edition, book.folder, folder)
        for chapter in book.chapters
    }
    records = json.dumps([asdict(record) for record in records_of(book.chapters, outcomes)], indent=1)
    for place in ("results", "notebooks") if records != "[]" else ():
        write(folder / "public" / place / RECORDS_FILE, records)
    for name in book.config.get("bibtex_bibfiles", []):
        copy(book.folder, name, folder, needed=not edition.partial)
    described = {"edition": asdict(edition), "series": book.config.get("series", ""), "pages": pages}
    write(folder / "book.json", json.dumps(described))
    write(folder / "_config.yml", yaml.safe_dump(config_of(book, edition, folder)))
    write(folder / "_toc.yml", yaml.safe_dump(toc_of(book)))


def stage_chapter(
    chapter: Chapter, outcome: Outcome, edition: Edition, source: Path, folder: Path
) -> dict[str, Any]:
    flags = {key: item.value for key, item in outcome.of_kind("flag").items()}
    cells = [
        (with_parameters(cell, edition.parameters), shown)
        for cell, shown in apply_conditions(chapter, {"simulated": edition.stamp == "simulated"} | flags)
    ]
    linked = {item.cell for item in outcome.items if item.kind == "record"}
    markdown = "\n\n".join(
        f"```{{folded-cell}} {cell.number}\n```" if cell.number else cell.source
        for cell, shown in cells
        if shown or cell.number in linked
    )
    write(folder / f"{chapter.name}.md", markdown + "\n")
    for name in INCLUDED_FILE.findall(markdown):
        copy(source, name, folder)

    results = folder / "public" / "results"
    figures = outcome.of_kind("figure")
    for key, item in figures.items():
        write(results / "figures" / f"{key}.svg", item.value)
    for key, item in outcome.of_kind("download").items():
        write(results / f"{key}.csv", item.value)
    texts = dict(edition.facts) | {key: item.value for key, item in outcome.of_kind("text").items()}
    if chapter.code:
        notebook = as_notebook((cell for cell, _ in cells), outcome, texts, edition.banner)
        write(folder / "public" / "notebooks" / f"{chapter.name}.ipynb", notebook)
    return {
        "part": chapter.part,
        "code": {cell.number: cell.source for cell, _ in cells if cell.number},
        "parameters": [cell.number for cell in chapter.code if cell.holds_parameters],
        "folded": [cell.number for cell, shown in cells if cell.number and (shown or cell.number in linked)],
        "texts": texts,
        "figures": {key: {"cell": item.cell} for key, item in figures.items()},
        "tables": {key: item.value | {"cell": item.cell} for key, item in outcome.of_kind("table").items()},
    }


def with_parameters(cell: Cell, parameters: Mapping[str, Any]) -> Cell:
    """The parameters cell with the values of this build in the place of its defaults."""
    if not cell.holds_parameters:
        return cell

    def assignment(line: re.Match[str]) -> str:
        return f"{line[1]} = {parameters[line[1]]!r}" if line[1] in parameters else line[0]

    return replace(cell, source=re.sub(r"^(\w+) *=.*$", assignment, cell.source, flags=re.MULTILINE))


def config_of(book: Book, edition: Edition, folder: Path) -> dict[str, Any]:
    config = read_yaml(THEME / "config.yml")
    own = {name: value for name, value in book.config.items() if name not in OUR_SETTINGS}
    config = merged(config, own) | {"title": html.escape(edition.title)}  # The theme would not escape it.
    bibliographies = [name for name in config.pop("bibtex_bibfiles", []) if (folder / name).is_file()]
    config["sphinx"]["config"]["bibtex_bibfiles"] = bibliographies
    return config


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


def write(path: Path, text: str) -> None:
    if path.exists():
        raise BuildError(f"Two chapters both make {path.name}. Give one of them another key.")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def copy(source: Path, name: str, folder: Path, *, needed: bool = True) -> None:
    if (source / name).is_file() and (folder / name).resolve().is_relative_to(folder.resolve()):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source / name, folder / name)
    elif needed:
        raise BuildError(f"There is no file {name} within the folder that holds _config.yml.")
