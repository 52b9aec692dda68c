"""Who does the fits: processes on this machine, or the workers of a Dask cluster."""

import os
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager
from functools import cache
from importlib import import_module

from joblib.externals.loky.backend import get_context

from oldnew.errors import InputError, OldnewError
from oldnew.memory import collect_rarely


@contextmanager
def executor(cores: int, scheduler: str | None) -> Iterator[Executor]:
    if scheduler is None:
        try:
            yield _processes(cores)
        except BaseException as error:
            # An interruption reaches the workers too, so the next run needs new ones.
            dismiss(cores)
            if isinstance(error, BrokenExecutor):
                raise OldnewError(
                    "A process that does the fits was stopped, most likely for lack of memory. Try again."
                ) from error
            raise
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "Running on a cluster needs Dask. Install oldnew with its `cluster` extra."
        ) from None
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler}: {error}") from None
    with client:
        yield client.get_executor(pure=False)


def load_sampler() -> None:
    """For a worker that would otherwise idle: the import takes seconds."""
    import_module("oldnew.inference.fitting")


def dismiss(cores: int) -> None:
    """End this machine's workers, and so free the memory of what they have compiled."""
    # The pool must cancel its own futures: Python 3.11 hangs at exit if a worker dies after we have done so.
    _processes(cores).shutdown(cancel_futures=True)
    _processes.cache_clear()


@cache
def _processes(cores: int) -> Executor:
    """Kept between runs, with what they have compiled. Unlike spawned ones, they do not rerun a user's script."""
    return ProcessPoolExecutor(cores, get_context("loky"), _start_worker, (os.getpid(),))


def _start_worker(parent: int) -> None:
    collect_rarely()
    # Ctrl-C ends a worker at once and silently; the parent reports it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)

    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
