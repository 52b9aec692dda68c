"""The time and memory of the commands, the Python verbs and `make book`, each in a process of its own."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import pandas as pd

from benchmarks.inputs import KINDS, TREE, write_counts, write_trials
from benchmarks.watching import watch
from oldnew.models.estimates import PAPER_DESIGN
from paper.edition import ROOT

SIZES = (30, 285)
GROWTH_SIZES, MOST_GROWTH = (2000, 10_000), 6
OLDNEW = [sys.executable, "-c", "from oldnew.cli import main; main()"]
ORDER = [word for factor in PAPER_DESIGN.factors for word in (f"--{factor.name}s", ",".join(factor.levels))]
# Seconds and megabytes on two cores, by job and number of participants.
TARGETS = {
    ("fit, first run", 285): (10, None),
    ("fit, later run", 285): (5, None),
    ("compare", 285): (15, None),
    ("subgroups", 285): (60, None),
    ("report --subgroups", 50): (45, 2000),
    ("fit, singmann2013", 42): (120, None),
    ("fit --items, pratte2010", 97): (300, 4000),
    ("make book", 285): (300, 4000),
    ("make book DEPTH=draft", 285): (180, None),
    ("make test", 0): (240, None),
}


class Job(NamedTuple):
    name: str
    participants: int
    command: list[Any]
    keeps_cache: bool = False  # starts with what the job before it compiled


def measure(jobs: Iterable[Job], scratch: Path) -> Iterator[pd.DataFrame]:
    """A row for each job, as it finishes. A job that fails is reported as such, and meets no target."""
    cache, cpu = scratch, {}
    for number, job in enumerate(jobs):
        cache = cache if job.keeps_cache else scratch / f"cache-{number}"
        used = watch(job.command, os.environ | {"OLDNEW_CACHE": str(cache)})
        cpu[job[:2]] = used["cpu_seconds"]
        smaller = cpu.get((job.name, GROWTH_SIZES[0])) if job.participants == GROWTH_SIZES[1] else None
        seconds, megabytes = TARGETS.get((job.name, job.participants), (None, None))
        judged = judge(used, seconds, megabytes, smaller)
        yield pd.DataFrame([{"job": job.name, "participants": job.participants} | used | judged])


def judge(
    used: dict[str, float], seconds: float | None, megabytes: float | None, smaller: float | None
) -> dict[str, Any]:
    """Set a job against its targets, and against the CPU seconds of the same job on a `smaller` sample."""
    growth = smaller and used["cpu_seconds"] / smaller
    limits = (used["seconds"], seconds), (used["megabytes"], megabytes), (growth, smaller and MOST_GROWTH)
    met = [value <= limit for value, limit in limits if value and limit]
    verdict = "failed" if used["exit_code"] else "" if not met else "met" if all(met) else "missed"
    return {"target": seconds, "cpu_growth": growth, "verdict": verdict}


def commands(sizes: Sequence[int], data: Path | None) -> Iterator[pd.DataFrame]:
    with TemporaryDirectory() as scratch:
        yield from measure(_commands(sizes, data, Path(scratch)), Path(scratch))


def make_targets(data: str) -> Iterator[pd.DataFrame]:
    """In a clone of the last commit, after set-up, so that every cache is empty."""
    with TemporaryDirectory() as scratch:
        clone, given = Path(scratch, "clone"), Path(data).resolve() if Path(data).exists() else data
        subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
        # Some tests read published data from beside the checkout.
        Path(scratch, "shared").symlink_to(ROOT.parent / "shared")
        make = ["make", "--silent", "--directory", clone]
        subprocess.run([*make, "setup"], check=True)  # type: ignore[list-item]

        def jobs() -> Iterator[Job]:
            yield Job("make book DEPTH=draft", 285, [*make, "book", f"DATA={given}", "DEPTH=draft"])
            shutil.rmtree(clone / "_build")
            yield Job("make book", 285, [*make, "book", f"DATA={given}"])
            yield Job("make book, nothing changed", 285, [*make, "book", f"DATA={given}"], keeps_cache=True)
            yield Job("make test", 0, [*make, "test"])

        yield from measure(jobs(), Path(scratch))


def _commands(sizes: Sequence[int], data: Path | None, folder: Path) -> Iterator[Job]:
    def fits(name: str, size: int, kind: str = "old/new") -> Iterator[Job]:
        for seed, run in enumerate(("first", "later"), 1):
            counts, model = write_counts(folder, size, seed, kind), ["--model", TREE] * (kind == "tree")
            command = [*OLDNEW, "fit", counts, *model, "--out", counts.parent / "results"]
            yield Job(f"{name}, {run} run", size, command, keeps_cache=run == "later")

    yield Job("--help", 0, [*OLDNEW, "--help"])
    for size in sizes:
        counts = write_counts(folder, size)
        yield Job("check, trials", size, [*OLDNEW, "check", write_trials(folder, size), *ORDER])
        yield from fits("fit", size)
        in_python = [sys.executable, "-c", "import sys, oldnew; print(oldnew.fit(sys.argv[1]))", counts]
        yield Job("oldnew.fit in Python, later run", size, in_python, keeps_cache=True)
        yield Job("show", size, [*OLDNEW, "show", counts.parent / "results", "--interval", "95"])
        for kind in list(KINDS)[1:]:
            yield from fits(f"fit, {kind}", size, kind)
        yield Job("compare", size, [*OLDNEW, "compare", counts])
        yield Job("compare, ratings", size, [*OLDNEW, "compare", write_counts(folder, size, kind="ratings")])
        yield Job("subgroups", size, [*OLDNEW, "subgroups", counts])
    yield Job("power, 50 studies", 60, [*OLDNEW, "power", "--participants", "60"])
    yield Job(
        "report --subgroups",
        50,
        [*OLDNEW, "report", write_counts(folder, 50), "--subgroups", "--out", folder / "report"],
    )
    for size in GROWTH_SIZES:
        yield from fits("fit", size)
    if data:
        yield _published("fit, singmann2013", 42, data.parent / "singmann2013", "--model", TREE)
        yield _published("fit --items, pratte2010", 97, data.parent / "pratte2010", "--items")


def _published(name: str, size: int, folder: Path, *options: object) -> Job:
    return Job(
        name,
        size,
        [*OLDNEW, "fit", folder, "--description", ROOT / "examples" / f"{folder.name}.toml", *options],
    )
