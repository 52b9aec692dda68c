"""What `make bench` runs. Each part saves a small table under _build/bench as it goes."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import pandas as pd

from benchmarks import brms, commands, efficiency
from benchmarks.cases import CASES
from oldnew.data.write import write_csv
from oldnew.errors import OldnewError
from paper.edition import open_edition

PARTS = ("efficiency", "commands", "make", "brms")
RESULTS = Path(__file__).resolve().parents[1] / "_build" / "bench"


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option(
    "--data", default="simulated", help="A copy of the paper's raw data, with other labs' beside it."
)
@click.option(
    "--case", "cases", multiple=True, type=click.Choice(list(CASES)), help="Efficiency: by default all."
)
@click.option("--ess", default=1500, help="Efficiency: the lowest ESS to which nutpie is run.")
@click.option(
    "--minutes", default=15.0, help="Efficiency: the CPU time after which a baseline starts no more chains."
)
@click.option("--size", "sizes", multiple=True, type=click.IntRange(8), help="Commands: participants.")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=RESULTS)
def main(
    parts: tuple[str, ...],
    data: str,
    cases: tuple[str, ...],
    ess: int,
    minutes: float,
    sizes: tuple[int, ...],
    out: Path,
) -> None:
    """Measure the samplers' efficiency, the commands, the targets of make, and brms; by default all."""
    with TemporaryDirectory() as cache:
        # An empty cache, so that compilation is really measured.
        os.environ["OLDNEW_CACHE"] = cache
        try:
            edition = open_edition(data)
            names = cases or [
                name for name in CASES if not edition.source.simulated or name in efficiency.IN_STAN
            ]
            tables = {
                "efficiency": efficiency.measure(edition, names, ess=ess, minutes=minutes),
                "commands": commands.commands(sizes or commands.SIZES, edition.source.folder),
                "make": commands.make_targets(data),
                "brms": brms.measure(),
            }
            for part in parts or PARTS:
                _keep(tables[part], out / f"{part}.csv")
        except OldnewError as error:
            sys.exit(f"Error: {error}")


def _keep(tables: Iterable[pd.DataFrame], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    so_far = []
    for table in tables:
        click.echo(table.to_string(index=False, na_rep="", float_format="{:.2f}".format) + "\n")
        so_far.append(table)
        write_csv(pd.concat(so_far), path, float_format="%.5g")
    click.echo(path)


if __name__ == "__main__":
    main()
