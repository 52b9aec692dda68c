"""Run one chapter's code with papermill, in a kernel of this very Python."""

import json
import logging
import os
import sys
import tempfile
import threading
import time
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click
import psutil
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook
from papermill.engines import papermill_engines
from papermill.parameterize import parameterize_notebook

from oldnew.publish.book import Chapter
from oldnew.publish.errors import BuildError
from oldnew.publish.protocol import CONTEXT_VARIABLE, MIME_TYPE, Item, Outcome, Record
from oldnew.publish.settings import Execution

log = logging.getLogger(__name__)

# These come from importing a library, and say nothing about the chapter.
IMPORT_NOISE = r"\s*(IProgress not found|ArviZ is undergoing)"
KERNEL = [
    *(sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"),
    "--HistoryManager.enabled=False",
    f"--IPKernelApp.code_to_run=__import__('warnings').filterwarnings('ignore', {IMPORT_NOISE!r}); "
    "__import__('oldnew.memory').memory.collect_rarely()",
]


class Kernel(AsyncKernelManager):
    """Needs no registered kernel and no activated environment."""

    variables: dict[str, str]

    @property
    def kernel_spec(self) -> KernelSpec:
        return KernelSpec(argv=KERNEL, language="python", env=self.variables)

    def kill_with_children(self) -> None:
        if pid := getattr(self.provisioner, "pid", None):
            try:
                kernel = psutil.Process(pid)
                for process in [*kernel.children(recursive=True), kernel]:
                    process.kill()
            except psutil.NoSuchProcess:
                pass


def execute(chapter: Chapter, how: Execution, records: list[Record], stop: threading.Event) -> Outcome:
    """Run the cells and collect what they gave their page. Setting `stop` ends the run."""
    started, finished = time.monotonic(), threading.Event()
    with tempfile.TemporaryDirectory(prefix="oldnew-") as scratch:
        context = Path(scratch, "context.json")
        context.write_text(json.dumps({"stamp": how.stamp, "records": [asdict(r) for r in records]}), "utf-8")
        kernel = Kernel(connection_file=str(Path(scratch, "kernel.json")))
        if os.name == "posix":
            # Unlike ports, sockets in a private folder cannot collide or be reached by other users.
            kernel.transport, kernel.ip = "ipc", str(Path(scratch, "k"))
        kernel.variables = {CONTEXT_VARIABLE: str(context), "MPLBACKEND": "agg", "IPYTHONDIR": scratch}

        def watch() -> None:
            while not finished.wait(0.2):
                if stop.is_set() or time.monotonic() - started > how.time_limit:
                    kernel.kill_with_children()

        threading.Thread(target=watch, daemon=True).start()
        try:
            notebook = papermill_engines.execute_notebook_with_engine(
                None,
                as_notebook(chapter, how.parameters),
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
            kernel.kill_with_children()
    return Outcome(collect(chapter, notebook, how), time.monotonic() - started)


def as_notebook(chapter: Chapter, parameters: Mapping[str, Any]) -> NotebookNode:
    cells = [
        new_code_cell(
            cell.source, metadata={"tags": ["parameters"] * cell.holds_parameters, "number": cell.number}
        )
        for cell in chapter.code
    ]
    notebook = new_notebook(cells=cells, metadata={"papermill": {}})
    if not any(cell.holds_parameters for cell in chapter.code):
        return notebook
    values = {name: str(value) if isinstance(value, Path) else value for name, value in parameters.items()}
    return parameterize_notebook(notebook, values, kernel_name="oldnew", language="python")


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
