"""Progress on standard error: a bar in a terminal, and a line now and then in a log."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

SECONDS_A_LINE = 10


@contextmanager
def progress(label: str, total: int | None, *, shown: bool) -> Iterator[Callable[..., None]]:
    """Yields a function that takes how much is done and, if there is one, the present stage."""
    console, started, ended = Console(stderr=True, quiet=not shown), time.monotonic(), threading.Event()
    live = shown and (console.is_terminal or console.is_jupyter)
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
    )
    with Progress(*columns, console=console, transient=True, disable=not live) as bar:
        row = bar.add_task(label, total=total)

        def log() -> None:
            # On a thread of its own, so that one long step, such as compiling, is not silent either.
            while not ended.wait(SECONDS_A_LINE):
                [task] = bar.tasks
                done = f", {task.completed / total:.0%} done" if total else ""
                console.print(
                    f"{task.description}{done}, {time.monotonic() - started:.0f} s",
                    markup=False,
                    highlight=False,
                )

        if shown and not live:
            threading.Thread(target=log, daemon=True).start()
        try:
            yield lambda done, stage="": bar.update(
                row, completed=done, description=f"{label}: {stage}" if stage else label
            )
        finally:
            ended.set()
