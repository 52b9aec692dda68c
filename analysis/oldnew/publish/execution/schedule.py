"""Execute the chapters that are not in the cache, over all cores, each after those that it reads."""

import ast
import json
import sys
import threading
from collections.abc import Container, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import asdict, replace
from pathlib import Path

import joblib

from oldnew.folders import replacing
from oldnew.publish.book import Book, Chapter
from oldnew.publish.errors import BuildError
from oldnew.publish.execution.warm import WarmProcess
from oldnew.publish.protocol import Item, Outcome, Record
from oldnew.publish.provenance import digest, duration
from oldnew.publish.python_source import parse
from oldnew.publish.settings import Execution

KEPT_PER_CHAPTER = 4


def run_chapters(book: Book, how: Execution) -> tuple[dict[str, Outcome], list[str]]:
    """Every chapter's outcome, and the names of those that had to be executed."""
    outcomes: dict[str, Outcome] = {}
    executed, failures = [], []
    # A slow chapter that started last would keep the other cores waiting.
    waiting = sorted(book.chapters, key=lambda chapter: not chapter.slow)
    running: dict[Future[tuple[Outcome, bool]], Chapter] = {}
    warm, stop = WarmProcess(how.folder), threading.Event()
    pool = ThreadPoolExecutor(joblib.cpu_count())
    try:
        while True:
            for chapter in [chapter for chapter in waiting if set(chapter.after) <= set(outcomes)]:
                waiting.remove(chapter)
                records = records_of(book, outcomes, chapter.after)
                running[pool.submit(run_chapter, chapter, how, records, warm, stop)] = chapter
            if not running:
                break
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                name = running.pop(future).name
                try:
                    outcomes[name], fresh = future.result()
                except BuildError as error:
                    # The others go on, so that one build names every failure and caches the rest.
                    failures.append(str(error))
                    print(f"  {name} failed", file=sys.stderr)
                    continue
                if fresh:
                    executed.append(name)
                    print(f"  {name} ran in {duration(outcomes[name].seconds)}", file=sys.stderr)
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
        warm.close()
    if failures:
        raise BuildError("\n\n".join(failures))
    return outcomes, executed


def records_of(book: Book, outcomes: Mapping[str, Outcome], names: Container[str]) -> list[Record]:
    return [
        Record(item.key, item.value, chapter.name, chapter.title, f"{chapter.name}#cell-{item.cell}")
        for chapter in book.chapters
        if chapter.name in names
        for item in outcomes[chapter.name].items
        if item.kind == "record"
    ]


def run_chapter(
    chapter: Chapter, how: Execution, records: list[Record], warm: WarmProcess, stop: threading.Event
) -> tuple[Outcome, bool]:
    if not chapter.code:
        return Outcome(), False
    key = digest(how.key, chapter.code, [asdict(record) for record in records])
    path = how.cache / chapter.name / f"{key}.json"
    if path.is_file():
        path.touch()
        saved = json.loads(path.read_text("utf-8"))
        return Outcome(tuple(Item(**item) for item in saved["items"]), saved["seconds"], key), False

    warm.load(imports_of(chapter))
    # Imported late because a build that executes nothing has no use for them. On a new machine
    # matplotlib lists the fonts at import and says so, which is better done here than in a cell.
    import matplotlib.font_manager  # noqa: F401

    from oldnew.publish.execution.execute import execute

    outcome = replace(execute(chapter, how, records, warm, stop), key=key)
    save(outcome, path)
    return outcome, True


def imports_of(chapter: Chapter) -> list[str]:
    """The import statements that stand outside any block of its cells."""
    statements = (statement for code in chapter.code for statement in parse(code).body)
    return [ast.unparse(each) for each in statements if isinstance(each, ast.Import | ast.ImportFrom)]


def save(outcome: Outcome, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps(asdict(outcome)), "utf-8")
    newest_first = sorted(path.parent.glob("*.json"), key=lambda entry: -entry.stat().st_mtime)
    for old in newest_first[KEPT_PER_CHAPTER:]:
        old.unlink(missing_ok=True)
