"""A folder of chapters, read: its settings, its outline and what each chapter waits for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

import yaml
from jupytext.myst import myst_to_notebook

from oldnew.publish.errors import BuildError


@dataclass(frozen=True)
class Chapter:
    """`prose` has ``{{ show.cell(1) }}`` in the place of the first of `code`, and keeps the file's line numbers."""

    name: str
    title: str
    part: str | None
    prose: str
    code: tuple[str, ...]
    after: tuple[str, ...]
    slow: bool = False


@dataclass(frozen=True)
class Book:
    """Chapters are in reading order, and each one's `after` lists all that run before it."""

    folder: Path
    config: dict[str, Any]
    chapters: tuple[Chapter, ...]

    @property
    def packages(self) -> tuple[str, ...]:
        """Those whose source the site shows, and an edit to which executes the chapters again."""
        return tuple(self.config.get("packages", ["oldnew"]))

    @property
    def series(self) -> str:
        """The letter before the numbers of figures and tables whose labels fix none."""
        return self.config.get("series", "")


def read_book(folder: Path, *, only: Sequence[str] | None = None) -> Book:
    """Read the chapters that ``_toc.yml`` lists, or else the files in `only`."""
    toc = read_yaml(folder / "_toc.yml")
    parts = {toc["root"]: None} | {
        entry["file"]: part.get("caption")
        for part in toc.get("parts") or [toc]
        for entry in part.get("chapters") or []
    }
    if only is not None:
        listed = {Path(file).stem: file for file in parts}
        files = [listed.get(file, file).removesuffix(".md") for file in only]
        parts = {file: parts.get(file) for file in files}
    chapters = [read_chapter(folder / f"{file.removesuffix('.md')}.md", part) for file, part in parts.items()]
    names = [chapter.name for chapter in chapters]
    if twice := {name for name in names if names.count(name) > 1}:
        raise BuildError(f"Two chapters are called {twice.pop()}.md. Rename one.")
    for chapter in chapters:
        if only is None and (unknown := set(chapter.after) - {"all", *names}):
            raise BuildError(f"{chapter.name}.md runs after {unknown.pop()!r}, which is not in _toc.yml.")
    return Book(folder, read_yaml(folder / "_config.yml"), with_all_predecessors(chapters))


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        return yaml.safe_load(path.read_text("utf-8"))
    except (OSError, yaml.YAMLError) as error:
        raise BuildError(f"{path.name} cannot be read: {error}") from error


def read_chapter(path: Path, part: str | None) -> Chapter:
    try:
        text = path.read_text("utf-8")
        notebook = myst_to_notebook(text, add_source_map=True)
    except Exception as error:
        raise BuildError(f"The chapter {path.name} cannot be read: {error}") from error
    lines, prose, code = text.split("\n"), "", []
    for cell, start in zip(notebook.cells, notebook.metadata.source_map, strict=True):
        if cell.cell_type == "code":
            code.append(cell.source)
            prose += f"\n{{{{ show.cell({len(code)}) }}}}"
        else:
            first = next((n for n in range(start, len(lines)) if lines[n].strip()), start)
            prose += "\n" * max(first - prose.count("\n"), 1 if prose else 0) + cell.source
    title = re.search(r"^# (.+)$", prose, re.MULTILINE)
    if title is None:
        raise BuildError(f"{path.name} has no title. Begin it with a line such as '# Results'.")
    after = notebook.metadata.get("after", [])
    after = (after,) if isinstance(after, str) else tuple(after)
    return Chapter(path.stem, title[1], part, prose, tuple(code), after, notebook.metadata.get("slow", False))


def with_all_predecessors(chapters: list[Chapter]) -> tuple[Chapter, ...]:
    """Spell out ``after``, where "all" means every chapter that does not itself wait for all."""
    names = [chapter.name for chapter in chapters]
    waits = closure({chapter.name: set(chapter.after) for chapter in chapters})
    early = {name for name in names if "all" not in waits[name]}
    waits = closure({name: waits[name] | (set() if name in early else early) for name in names})
    return tuple(
        replace(chapter, after=tuple(name for name in names if name in waits[chapter.name]))
        for chapter in chapters
    )


def closure(direct: dict[str, set[str]]) -> dict[str, set[str]]:
    reached: dict[str, set[str]] = {}
    try:
        for name in TopologicalSorter(direct).static_order():
            nearest = direct.get(name, set())
            reached[name] = nearest.union(*(reached[other] for other in nearest))
    except CycleError as error:
        raise BuildError(f"Chapters wait for each other: {' -> '.join(error.args[1])}.") from error
    return reached
