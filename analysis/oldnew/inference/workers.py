"""Who does the fits: processes on this machine, or the workers of a Dask cluster."""

import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from importlib import import_module
from multiprocessing.connection import Connection
from pkgutil import resolve_name
from typing import Any

from joblib.externals.loky.backend import get_context

from oldnew.errors import InputError, OldnewError
from oldnew.memory import collect_rarely


def executor(cores: int, scheduler: str | None) -> AbstractContextManager[Executor]:
    return _on_this_machine(cores) if scheduler is None else _on_a_cluster(scheduler)


def load_sampler() -> None:
    """For a worker that would otherwise idle: the import takes seconds."""
    import_module("oldnew.inference.compiling")


def dismiss(cores: int) -> None:
    """End this machine's workers, and so free the memory of what they have compiled."""
    # The pool must cancel its own futures: Python 3.11 hangs at exit if a worker dies after we have done so.
    _processes(cores).shutdown(cancel_futures=True)
    _processes.cache_clear()


@contextmanager
def _on_this_machine(cores: int) -> Iterator[Executor]:
    try:
        yield _processes(cores)
    except BaseException as error:
        # Nobody will read the fits that are under way, so they are not waited for.
        _processes(cores).abandon()
        dismiss(cores)
        if isinstance(error, BrokenExecutor):
            raise OldnewError(
                "A process that does the fits was stopped, most likely for lack of memory. Try again."
            ) from error
        raise


class _Processes(ProcessPoolExecutor):
    """Each worker ends when a pipe from this process closes, as it does on any system if this one is killed."""

    def __init__(self, cores: int) -> None:
        # Unlike spawned workers, loky's do not rerun a user's script.
        context = get_context("loky")
        watched, self._lifeline = context.Pipe(duplex=False)
        super().__init__(cores, context, _start_worker, (watched,))

    def abandon(self) -> None:
        self._lifeline.close()
        # A worker may end halfway through sending a fit. The pool would wait for the rest while this is open.
        self._result_queue._writer.close()  # type: ignore[attr-defined]


@cache
def _processes(cores: int) -> _Processes:
    """Kept between runs, with what they have compiled."""
    return _Processes(cores)


def _start_worker(lifeline: Connection) -> None:
    collect_rarely()
    # Ctrl-C ends a worker at once and silently; the parent reports it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)

    def end_with_parent() -> None:
        try:
            lifeline.recv_bytes()  # Nothing is ever sent.
        finally:
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()


@contextmanager
def _on_a_cluster(scheduler: str) -> Iterator[Executor]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError(
            "Running on a cluster needs Dask. Install oldnew with its `cluster` extra."
        ) from None
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler}: {error}") from None
    with client:
        _require_package(client.run_on_scheduler, f"The Dask scheduler at {scheduler}")
        _require_package(client.run, f"A worker of the Dask scheduler at {scheduler}")
        try:
            yield client.get_executor(pure=False)
        except KilledWorker as error:  # Workers that join later cannot be asked beforehand.
            raise OldnewError(
                "Dask's workers died on a fit. They may lack memory, or oldnew may not be installed where they run. "
                f"See the log of {error.last_worker.address}."
            ) from error


def _require_package(run: Any, who: str) -> None:
    try:
        # A function of our own could not be sent to a process that lacks the package.
        run(resolve_name, "oldnew:__name__")
    except ImportError:
        raise InputError(
            f"{who} cannot import oldnew. Start the scheduler and the workers from an environment that has it."
        ) from None
