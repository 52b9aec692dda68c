"""Wall time and peak memory of the commands and Python calls, each in a process of its own."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import pandas as pd
import psutil

from benchmarks.inputs import write_counts, write_trials
from oldnew.models.estimates import PAPER_DESIGN

SIZES = (30, 285, 2850)
REPORT_SIZE = 50
# By job and number of participants, in seconds on two cores. With 285 participants there are 102,600 trials.
TARGETS = {
    ("oldnew --help", 0): 0.5,
    ("oldnew check, trials", 285): 3,
    ("oldnew fit, first run", 285): 45,
    ("oldnew fit, later run", 285): 25,
    ("oldnew report", REPORT_SIZE): 180,
}
# What ten times the participants may cost.
TIME_GROWTH, MEMORY_GROWTH = 20, 10

OLDNEW = [sys.executable, "-c", "from oldnew.cli import main; main()"]
ORDER = ["--phases", ",".join(PAPER_DESIGN.phases), "--conditions", ",".join(PAPER_DESIGN.conditions)]


class Job(NamedTuple):
    name: str
    participants: int
    command: list[Any]
    keeps_cache: bool = False  # starts with what the job before it compiled


def measure(models: Sequence[str], sizes: Sequence[int]) -> Iterator[pd.DataFrame]:
    """A row for each job, as it finishes. A job that fails is reported as such, and meets no target."""
    done: dict[tuple[str, int], dict[str, float]] = {}
    with TemporaryDirectory() as scratch:
        cache = Path(scratch)
        for number, job in enumerate(_jobs(models, sizes, Path(scratch))):
            cache = cache if job.keeps_cache else Path(scratch) / f"cache-{number}"
            used = done[job.name, job.participants] = watch(
                job.command, os.environ | {"OLDNEW_CACHE": str(cache)}
            )
            tenth = next((done[name, n] for name, n in done if (name, 10 * n) == job[:2] and n), None)
            row = {"job": job.name, "participants": job.participants} | used
            yield pd.DataFrame([row | judge(used, TARGETS.get((job.name, job.participants)), tenth)])


def judge(used: dict[str, float], target: float | None, tenth: dict[str, float] | None) -> dict[str, object]:
    """Set a job against its target time, and against the same job on a `tenth` of the participants."""
    found: dict[str, object] = dict.fromkeys(("target", "time_growth", "memory_growth"), float("nan"))
    met = []
    if target:
        found["target"] = target
        met.append(used["seconds"] <= target)
    if tenth and not tenth["exit_code"]:
        slower, larger = (used[name] / tenth[name] for name in ("seconds", "megabytes"))
        found |= {"time_growth": slower, "memory_growth": larger}
        met.append(slower <= TIME_GROWTH and larger <= MEMORY_GROWTH)
    return found | {
        "verdict": "failed" if used["exit_code"] else "" if not met else "met" if all(met) else "missed"
    }


def watch(command: Sequence[str | Path], environment: dict[str, str]) -> dict[str, float]:
    """Run a command. Its memory is the peak resident size summed over all its processes, read 20 times a second."""
    started, peak = time.monotonic(), 0
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        while process.returncode is None:
            peak = max(peak, _resident(process.pid))
            try:
                process.wait(0.05)
            except subprocess.TimeoutExpired:
                continue
    return {"seconds": time.monotonic() - started, "megabytes": peak / 1e6, "exit_code": process.returncode}


def _resident(pid: int) -> int:
    try:
        parent = psutil.Process(pid)
        return sum(process.memory_info().rss for process in (parent, *parent.children(recursive=True)))
    except psutil.NoSuchProcess:
        return 0


def _jobs(models: Sequence[str], sizes: Sequence[int], folder: Path) -> Iterator[Job]:
    yield Job("oldnew --help", 0, [*OLDNEW, "--help"])
    for size in sizes:
        yield Job("oldnew check, trials", size, [*OLDNEW, "check", write_trials(folder, size), *ORDER])
        for seed, run in enumerate(("first", "later"), 1):
            arguments = [write_counts(folder, size, seed), *ORDER, "--out", folder / f"fit-{size}-{run}"]
            yield Job(
                f"oldnew fit, {run} run", size, [*OLDNEW, "fit", *arguments], keeps_cache=run == "later"
            )
        yield Job("oldnew compare", size, [*OLDNEW, "compare", write_counts(folder, size), *ORDER])
        for model in models:
            yield Job(
                f"Python fit, {model}", size, [sys.executable, "-m", "benchmarks.inputs", model, str(size)]
            )
    # A report on thousands is no target, and would take longer than all the rest.
    arguments = [write_counts(folder, REPORT_SIZE), *ORDER, "--out", folder / "report"]
    yield Job("oldnew report", REPORT_SIZE, [*OLDNEW, "report", *arguments])
