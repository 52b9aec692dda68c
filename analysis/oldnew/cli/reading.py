"""The commands that read data and fit nothing: `check`, `counts` and `init`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from oldnew.cli.options import Data, data_options
from oldnew.cli.terminal import show, show_csv, show_facts
from oldnew.errors import InputError

if TYPE_CHECKING:
    import pandas as pd
    from rich.table import Table


@click.command()
@data_options
def check(data: Data) -> None:
    """Show what was read, and what looks wrong.

    DATA is a CSV, TSV or xlsx file, a folder of them, or a study description. Nothing is sampled.
    """
    seen = data.preview()
    show_facts(seen.facts)
    if "group" in seen.table:
        show("")
        for group, rows in seen.table.groupby("group", sort=False):
            show(f"Group {group}", style="bold")
            show(_rates(rows))
    else:
        show(_rates(seen.table))
    for note in seen.notes:
        show(f"Note: {note}", soft_wrap=True)
    if not seen.notes:
        show("Nothing was left out, and nothing looks wrong.")


def _rates(table: "pd.DataFrame") -> "Table":
    from rich import box
    from rich.table import Table

    labels = [name for name in ("status", "phase", "condition") if name in table]
    rates = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for name in labels:
        rates.add_column(name.capitalize(), overflow="fold")
    for name in ("People", 'Said "old"', "Trials", "Mean rate"):
        rates.add_column(name, justify="right", overflow="fold")
    for cell, rows in table.groupby(labels, sort=False):
        rows = rows[rows["n_trials"] > 0]
        rate = f"{(rows['n_old'] / rows['n_trials']).mean():.3f}" if len(rows) else ""
        totals = (f"{total:,}" for total in (len(rows), rows["n_old"].sum(), rows["n_trials"].sum()))
        rates.add_row(*cell, *totals, rate)
    return rates


@click.command()
@data_options
def counts(data: Data) -> None:
    """Print the count table as CSV.

    It has a row for each participant and cell, and every command reads it. Notes go to standard error.
    """
    seen = data.preview()
    for note in seen.notes:
        click.echo(f"Note: {note}", err=True)
    show_csv(seen.table)


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="Where to write it; - prints it. Default: beside DATA, where the other commands find it.",
)
def init(data: Path, out: Path | None) -> None:
    """Draft a study description from a file or folder.

    The draft names the columns that it recognises, and lists their values. What could reverse a result,
    such as which code means "old" or the order of the conditions, is left for you to fill in.
    """
    from oldnew.data.draft import draft

    text = draft(data).encode()
    if out == Path("-"):
        click.echo(text, nl=False)
        return
    out = out or (data / "study.toml" if data.is_dir() else data.with_suffix(".toml"))
    try:
        with out.open("xb") as file:
            file.write(text)
    except OSError as error:
        raise InputError(
            f"{out} was not written: {error.strerror}. Choose another place with --out."
        ) from None
    click.echo(f"Wrote {out}. Go through its comments, then run `oldnew check`.")
