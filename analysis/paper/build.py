"""What `make book` runs: find the data, do the shared fits, then execute and render the chapters."""

import sys
import time
from dataclasses import replace

import click
import joblib

from oldnew.errors import OldnewError, describe
from oldnew.inference.task import DEPTHS
from oldnew.inference.workers import dismiss, executor, load_sampler
from oldnew.interruption import sigterm_as_ctrl_c
from oldnew.memory import collect_rarely
from oldnew.publish.build import build
from oldnew.publish.provenance import digest
from paper.analyses.fits import reproduction_tasks
from paper.data.source import Source
from paper.edition import ROOT, Edition, open_edition

# Chapters read these too, so a change in them must run the chapters again.
COMMITTED = (*ROOT.glob("data/*.csv"), *ROOT.glob("data/studies/*"))

SIMULATED = (
    "Simulated edition. Every number here comes from data simulated from one population, "
    "so it says nothing about the paper or its participants."
)
OTHER_DATA = "This edition was built from files that differ from the published data."


def prepare(edition: Edition) -> float:
    """Do the fits that many chapters share, on all cores. Returns the seconds taken."""
    started, cores = time.monotonic(), joblib.cpu_count()
    with executor(cores, None) as pool:
        # The workers load their libraries while this process reads the data.
        for _ in range(cores):
            pool.submit(load_sampler)
        _ = edition.experiment
        list(pool.map(edition.learning_rates, ("wrong", "omit")))
    for _ in replace(edition.runner, workers=None, progress=True).stream(
        list(reproduction_tasks(edition).values())
    ):
        pass
    dismiss(cores)
    return time.monotonic() - started


@click.command()
@click.option("--data", default=None, help="A copy of the raw data, or 'simulated'.")
@click.option("--depth", type=click.Choice(list(DEPTHS)), default="standard")
@click.option("--seed", type=int, default=1)
@sigterm_as_ctrl_c()
def main(data: str | None, depth: str, seed: int) -> None:
    collect_rarely()
    try:
        edition = open_edition(data or None, depth, seed)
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
