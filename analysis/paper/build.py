"""What `make book` runs: find the data, do every fit, then execute and render the chapters."""

import sys
import time
from collections import Counter
from dataclasses import replace

import click
import joblib

from oldnew.errors import OldnewError, describe
from oldnew.inference.task import DEPTHS, Task
from oldnew.inference.workers import dismiss, executor, load_sampler
from oldnew.interruption import sigterm_as_ctrl_c
from oldnew.memory import collect_rarely
from paper.edition import ROOT, Edition, open_edition
from paper.data.source import Source
from oldnew.publish.build import build
from oldnew.publish.provenance import digest

# Chapters read these too, so a change in them must run the chapters again.
COMMITTED = (ROOT / "data" / "published.csv", *ROOT.glob("data/studies/*"))

SIMULATED = (
    "Simulated edition. Every number here comes from data simulated from one population, "
    "so it says nothing about the paper or its participants."
)
OTHER_DATA = "This edition was built from files that differ from the published data."


def prepare(edition: Edition) -> float:
    """Do all the sampling before any chapter runs, so that no core idles. Returns the seconds taken."""
    started, cores = time.monotonic(), joblib.cpu_count()
    with executor(cores, None) as pool:
        # The workers load their libraries while this process loads its own and reads the data.
        for _ in range(cores):
            pool.submit(load_sampler)
    from paper.analyses.choices import REPRODUCED, choice_tasks
    from paper.analyses.comparison import comparison_tasks
    from paper.analyses.curves import raw_rate_tasks
    from paper.analyses.fits import reproduction_tasks
    from paper.analyses.liking import simulated_correlations
    from paper.analyses.mixed_model import counts_fit
    from paper.analyses.subgroups import evidence_tasks, paper_criteria, paper_evidence, richer_tasks

    # Read here once, and not by each worker.
    _ = edition.experiment
    # The learning rates and the mixed model are no Tasks, but they take their turn on the same workers.
    with executor(cores, None) as pool:
        list(pool.map(edition.learning_rates, ("wrong", "omit")))
        mixed_model = pool.submit(counts_fit, edition)
        tasks = [*richer_tasks(edition).values(), *evidence_tasks(edition)]
        tasks += [task for (_, setting), task in choice_tasks(edition).items() if setting != REPRODUCED]
        tasks += [*raw_rate_tasks(edition).values(), *reproduction_tasks(edition).values()]
        tasks += comparison_tasks(edition).values()
        for _ in edition.runner.stream(_in_compiling_order(tasks)):
            pass
        mixed_model.result()
    # What these fit depends on the fits before them.
    paper_evidence(edition)
    paper_criteria(edition)
    simulated_correlations(edition)
    dismiss(cores)
    return time.monotonic() - started


def _in_compiling_order(tasks: list[Task]) -> list[Task]:
    """Each model's first task, so that no two workers compile the same one, and then the rest.

    The most used models come last of the first ones, and so are still in memory for the rest.
    """
    uses = Counter(task.model for task in tasks)
    first = {task.model: task for task in reversed(tasks)}
    rarest_first = sorted(first.values(), key=lambda task: (uses[task.model], tasks.index(task)))
    return rarest_first + [task for task in tasks if task is not first[task.model]]


@click.command()
@click.option("--data", default=None, help="A copy of the raw data, or 'simulated'.")
@click.option("--depth", type=click.Choice(list(DEPTHS)), default="standard")
@click.option("--seed", type=int, default=1)
@sigterm_as_ctrl_c()
def main(data: str | None, depth: str, seed: int) -> None:
    collect_rarely()
    try:
        edition = open_edition(data or None, depth, seed)
        edition = replace(edition, runner=replace(edition.runner, progress=True))
        source = edition.source
        if source.notice:
            click.echo(source.notice, err=True)
        site = build(
            ROOT,
            ROOT / "_build" / ("simulated" if source.simulated else ""),
            parameters={"data": source.folder or "simulated", "depth": depth, "seed": seed},
            seconds_before=edition.remember("prepared", lambda: prepare(edition)),
            inputs=digest(edition.key(), [path.read_text("utf-8") for path in sorted(COMMITTED)]),
            stamp="simulated" if source.simulated else None,
            banner=SIMULATED if source.simulated else None if source.published else OTHER_DATA,
            facts={"data_digest": source.digest, "published_data": source.published},
        )
    except (OldnewError, OSError) as error:
        sys.exit(f"Error: {describe(error)}")
    click.echo(_what_was_built(source), err=True)
    click.echo(site.index)


def _what_was_built(source: Source) -> str:
    if source.simulated:
        return f"Built the SIMULATED edition, which says nothing about the paper. {source.notice}".strip()
    if source.published:
        return "Built the book from the published data."
    return f"Built the book from the files in {source.folder}, which are NOT the published data."


if __name__ == "__main__":
    main()
