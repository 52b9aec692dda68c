"""Progress on standard error: a bar in a terminal, and a line for each tenth in a log."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn


@contextmanager
def progress(label: str, total: int, *, shown: bool) -> Iterator[Callable[..., None]]:
    """Yields a function that takes how much is done and, if there is one, the present stage."""
    console = Console(stderr=True, quiet=not shown)
    live = shown and (console.is_terminal or console.is_jupyter)
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
    )
    with Progress(*columns, console=console, transient=True, disable=not live) as bar:
        row = bar.add_task(label, total=total)

        def update(done: float, stage: str = "") -> None:
            bar.update(row, completed=done, description=f"{label}: {stage}" if stage else label)
            if not live and not stage and done * 10 // total > (done - 1) * 10 // total:
                console.print(f"{label}: {done} of {total}", markup=False, highlight=False)

        yield update
