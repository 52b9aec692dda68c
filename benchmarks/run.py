"""What `make bench` runs. Each part saves a small table under _build/bench as it goes."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import pandas as pd

from oldnew.data.write import write_csv
from oldnew.errors import OldnewError

PARTS = ("efficiency", "commands")
MODELS = ("2ht", "1ht", "sdt", "mixture", "gp")
RESULTS = Path(__file__).resolve().parents[1] / "_build" / "bench"


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--data", default="simulated", help="Efficiency: a copy of the paper's raw data.")
@click.option("--model", "models", multiple=True, type=click.Choice(MODELS), help="By default all.")
@click.option(
    "--chains",
    type=click.IntRange(2),
    default=2,
    help="Efficiency: Stan's chains; nutpie gets twice as many.",
)
@click.option("--draws", type=click.IntRange(50), default=1000, help="Efficiency: likewise, draws a chain.")
@click.option("--size", "sizes", multiple=True, type=click.IntRange(8), help="Commands: participants.")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=RESULTS)
def main(
    parts: tuple[str, ...],
    data: str,
    models: tuple[str, ...],
    chains: int,
    draws: int,
    sizes: tuple[int, ...],
    out: Path,
) -> None:
    """Measure the samplers' efficiency, the commands' time and memory, or by default both."""
    with TemporaryDirectory() as cache:
        # An empty cache, so that compilation is really measured. JAX reads this when it is first imported.
        os.environ["OLDNEW_CACHE"] = cache
        try:
            if "efficiency" in (parts or PARTS):
                from benchmarks import efficiency
                from paper.edition import open_edition

                tables = efficiency.measure(open_edition(data), models or MODELS, chains=chains, draws=draws)
                _keep(tables, out / "efficiency.csv")
            if "commands" in (parts or PARTS):
                from benchmarks import commands

                _keep(commands.measure(models or MODELS, sizes or commands.SIZES), out / "commands.csv")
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
