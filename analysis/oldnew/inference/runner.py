"""Many fits: over all cores or on a Dask cluster, each kept as soon as it is done."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import as_completed
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import joblib
import pandas as pd

from oldnew.errors import InputError, OldnewError
from oldnew.inference.fit import Fit
from oldnew.inference.progress import progress
from oldnew.inference.task import Task
from oldnew.inference.versions import code_digest
from oldnew.inference.workers import executor
from oldnew.memory import hand_back

Value = TypeVar("Value")


@dataclass(frozen=True)
class Runner:
    """Runs tasks. Seeds belong to the tasks, so the answer does not depend on who does the work.

    Parameters
    ----------
    cache
        A folder that keeps finished fits, so that an interrupted run resumes. Fits hold the data.
    scheduler
        The address of a Dask scheduler. By default the fits run on this machine.
    workers
        How many cores of this machine to use; by default all.
    """

    cache: Path | None = None
    scheduler: str | None = None
    workers: int | None = None
    progress: bool = True

    def run(self, tasks: Sequence[Task], *, label: str = "Fitting") -> list[Fit]:
        """One fit a task, in their order. A fit that did not converge is returned too, and refuses results."""
        fits = dict(self.stream(tasks, label=label))
        return [fits[index] for index in range(len(tasks))]

    def stream(self, tasks: Sequence[Task], *, label: str = "Fitting") -> Iterator[tuple[int, Fit]]:
        """Each task's position and fit, as they finish: for more fits than memory would hold."""
        paths = [self.cache and self.cache / f"{task_key(task)}.nc" for task in tasks]
        missing = dict(enumerate(tasks))
        for index, path in enumerate(paths):
            # One that is damaged is fitted again.
            with suppress(InputError):
                if path and path.exists():
                    yield index, Fit.load(path)
                    del missing[index]
        for index, fit in self._fit(missing, label) if missing else ():
            if path := paths[index]:
                fit.save(path)
            yield index, fit

    def map(
        self, function: Callable[..., Value], jobs: Sequence[tuple[Any, ...]], *, label: str = ""
    ) -> list[Value]:
        """Other work than fits, on the same workers: `function` on the arguments of each job, in their order."""
        cores, results = self.workers or joblib.cpu_count(), []
        alone = not self.scheduler and min(cores, len(jobs)) < 2
        with (
            progress(label, len(jobs), shown=self.progress and bool(label)) as update,
            nullcontext() if alone else executor(cores, self.scheduler) as pool,
        ):
            each = partial(_with_same_code, code_digest(), function)
            for result in (pool.map if pool else map)(each, *zip(*jobs, strict=True)) if jobs else ():
                results.append(result)
                update(len(results))
        return results

    def _fit(self, tasks: dict[int, Task], label: str) -> Iterator[tuple[int, Fit]]:
        cores = self.workers or joblib.cpu_count()
        with progress(label, len(tasks), shown=self.progress) as update:
            if self.scheduler or len(tasks) > cores > 1:
                with executor(cores, self.scheduler) as pool:
                    waiting = {
                        pool.submit(_with_same_code, code_digest(), _work, task): index
                        for index, task in tasks.items()
                    }
                    for done, future in enumerate(as_completed(waiting), 1):
                        yield waiting.pop(future), future.result()
                        update(done)
                return
            # With so few fits, it is their chains that share the cores.
            for done, (index, task) in enumerate(tasks.items()):
                yield (
                    index,
                    _work(
                        task,
                        threads=cores,
                        report=lambda stage, share, done=done: update(done + share, stage),
                    ),
                )
                update(done + 1)


def _with_same_code(code: str, function: Callable[..., Value], *arguments: Any) -> Value:
    """A fit is kept under the caller's code, so a worker with other code must not make it."""
    if code != code_digest():
        raise OldnewError(
            "A worker has another version of oldnew, of Python or of their libraries. Install the same everywhere."
        )
    return function(*arguments)


def _work(task: Task, **options: Any) -> Fit:
    # Reading cached fits should not have to wait for JAX to load.
    from oldnew.inference.fitting import fit_task

    fit = fit_task(task, **options)
    hand_back()
    return fit


def task_key(task: Task) -> str:
    """Changes with the data, the settings, the code that fits and the libraries under it."""
    counts = task.counts
    tables = [table.to_csv() for table in (counts.participants, task.covariates) if table is not None]
    arrays = [pd.util.hash_pandas_object(counts.rows).to_numpy(), counts.n, counts.category.astype("U64")]
    described = code_digest(), vars(task.model), task.sampling, task.held_out, counts.design, tables
    return hashlib.sha256(repr(described).encode() + b"".join(each.tobytes() for each in arrays)).hexdigest()[
        :32
    ]
