"""What `make studies` runs. Finished fits are kept, so an interrupted run resumes."""

import sys
from dataclasses import replace
from importlib import import_module

import click

from oldnew.errors import OldnewError
from oldnew.inference.runner import Runner
from oldnew.interruption import sigterm_as_ctrl_c
from oldnew.publish.provenance import commit
from paper.edition import CACHE, ROOT, open_edition
from paper.studies.summaries import save_summary

# Each is a module here, whose `run(edition)` returns the summary.
STUDIES = (
    *("borrowed_scores", "calibration", "error_rates", "seeds", "gap_bounds", "power"),
    *("rating_models", "liking", "other_samples", "items"),
)
ON_REAL_DATA = ("borrowed_scores", "seeds", "gap_bounds", "rating_models", "other_samples", "items")


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(STUDIES))
@click.option("--data", default=None, help="A copy of the raw data, for the studies that need it.")
@click.option("--scheduler", default=None, help="The address of a Dask scheduler.")
@click.option("--workers", type=click.IntRange(1), default=None, help="Cores to use; by default all.")
@sigterm_as_ctrl_c()
def main(names: tuple[str, ...], data: str | None, scheduler: str | None, workers: int | None) -> None:
    runner = Runner(CACHE / "studies", scheduler=scheduler, workers=workers)
    # Read once: the first summary that is saved would make the checkout look edited.
    version = commit(ROOT)
    try:
        for name in names or STUDIES:
            edition = open_edition((data or None) if name in ON_REAL_DATA else "simulated")
            if name in ON_REAL_DATA and not edition.source.published:
                sys.exit(f"Error: the study {name!r} needs the published data. Give DATA=<folder>.")
            table = import_module(f"{__package__}.{name}").run(replace(edition, runner=runner))
            save_summary(name, table, commit=version)
    except OldnewError as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    main()
