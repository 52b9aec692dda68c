"""Run one chapter's code with papermill."""

import json
import logging
import tempfile
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook
from papermill.engines import papermill_engines
from papermill.parameterize import parameterize_notebook

from oldnew.publish.book import Chapter
from oldnew.publish.errors import BuildError
from oldnew.publish.execution.kernel import Kernel
from oldnew.publish.execution.warm import WarmProcess
from oldnew.publish.protocol import CONTEXT, MIME_TYPE, PARAMETERS, Item, Outcome, Record, context
from oldnew.publish.settings import Execution

log = logging.getLogger(__name__)


def execute(
    chapter: Chapter, how: Execution, records: list[Record], warm: WarmProcess, stop: threading.Event
) -> Outcome:
    """Run the cells and collect what they gave their page. Setting `stop` ends the run."""
    started, finished = time.monotonic(), threading.Event()
    with tempfile.TemporaryDirectory(prefix="oldnew-", ignore_cleanup_errors=True) as scratch:
        kernel = Kernel(Path(scratch), warm)

        def watch() -> None:
            while not finished.wait(0.2):
                if stop.is_set() or time.monotonic() - started > how.time_limit:
                    kernel.kill_with_children()

        threading.Thread(target=watch, daemon=True).start()
        try:
            notebook = papermill_engines.execute_notebook_with_engine(
                None,
                as_notebook(chapter, how, records),
                kernel_name="oldnew",
                progress_bar=False,
                start_timeout=120,
                resources={"metadata": {"path": str(how.folder)}},
                km=kernel,
            )
        except RuntimeError as error:
            late = time.monotonic() - started > how.time_limit
            cause = (
                f"ran past its time limit of {how.time_limit:g} s" if late else f"lost its kernel ({error})"
            )
            raise BuildError(f"{chapter.name}.md {cause}.") from error
        finally:
            finished.set()
            kernel.close()
    return Outcome(collect(chapter, notebook, how), time.monotonic() - started)


def as_notebook(chapter: Chapter, how: Execution, records: list[Record]) -> NotebookNode:
    cells = [
        new_code_cell(code, metadata={"tags": [], "number": n}) for n, code in enumerate(chapter.code, 1)
    ]
    cells.insert(0, new_code_cell(metadata={"tags": ["parameters"]}))
    values = {
        name: str(value) if isinstance(value, Path) else value for name, value in how.parameters.items()
    }
    given = {PARAMETERS: values, CONTEXT: context(how.stamp, records, building=True)}
    notebook = new_notebook(cells=cells, metadata={"papermill": {}})
    return parameterize_notebook(notebook, given, kernel_name="oldnew", language="python")


def collect(chapter: Chapter, notebook: NotebookNode, how: Execution) -> tuple[Item, ...]:
    items, stray = [], []
    for cell in notebook.cells:
        number = cell.metadata.get("number", 0)
        place = f"{chapter.name}.md, cell {number}"
        for output in cell.outputs:
            if output.output_type == "error":
                traceback = click.unstyle("\n".join(output.traceback))
                raise BuildError(f"{place} failed with {output.ename}: {output.evalue}\n{traceback}")
            if given := output.get("data", {}).get(MIME_TYPE):
                items.append(Item(**without_paths(given, how.parameters), cell=number))
            elif output.get("name") == "stderr" and how.allow_warnings:
                log.warning("%s: %s", place, output.text.strip())
            else:
                shown = output.get("text") or output.get("data", {}).get("text/plain", "(rich output)")
                stray.append(f"{place} shows output of its own, where only its page may:\n{shown[:1000]}")
    if stray:
        raise BuildError("\n".join(stray[:5]))
    return tuple(items)


def without_paths(given: Mapping[str, Any], parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Shorten each path among the parameters to its last part, wherever a result repeats it."""
    text = json.dumps(given)
    for path in parameters.values():
        if isinstance(path, Path) and len(path.parts) > 2:
            text = text.replace(json.dumps(str(path))[1:-1], json.dumps(path.name)[1:-1])
    return json.loads(text)
