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

_TOTALS = {
    "n": "People",
    "n_old": 'Said "old"',
    "n_trials": "Trials",
    "rate": "Mean rate",
    "answer": "Answers",
}
_tree_option = click.option(
    "--model",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE.eqn",
    help="A multinomial tree, if the answers are its categories.",
)


@click.command()
@data_options
@_tree_option
def check(data: Data, model: Path | None) -> None:
    """Show what was read, and what looks wrong.

    DATA is a table's file, a folder of them, or a study description. Nothing is sampled.
    """
    seen = data.preview(model)
    show_facts(seen.facts)
    groups = seen.cells().groupby(level=0, sort=False)
    if any(groups.groups):
        show("")
    for group, cells in groups:
        if group:
            show(f"Group {group}", style="bold")
        show(_totals(cells))
    notes = [f"Note: {note}" for note in seen.notes]
    for note in notes or ["Nothing was left out, and nothing looks wrong."]:
        show(note, soft_wrap=True)


def _totals(cells: "pd.DataFrame") -> "Table":
    from rich import box
    from rich.table import Table

    labels, totals = cells.drop(columns=list(_TOTALS), errors="ignore"), cells.filter(list(_TOTALS))
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for name in labels:
        table.add_column(name[0].upper() + name[1:], overflow="fold")
    for name in totals:
        table.add_column(_TOTALS[name], justify="left" if name == "answer" else "right", overflow="fold")
        spec = {"rate": "{:.3f}", "answer": "{}"}.get(name, "{:,}")
        labels[name] = totals[name].map(spec.format, na_action="ignore").astype(object).fillna("")
    for row in labels.to_numpy():
        table.add_row(*row)
    return table


@click.command()
@data_options
@_tree_option
@click.option("--items/--no-items", help="Keep a row for each item. By default they are added up.")
@click.option("--ratings", is_flag=True, help="Count the ratings of data that has old/new responses too.")
def counts(data: Data, model: Path | None, items: bool, ratings: bool) -> None:
    """Print the count table as CSV.

    It has a row for each participant and cell, and every command reads it. Notes go to standard error.
    """
    seen = data.preview(model)
    table = seen.count_table(items=items, ratings=ratings)
    for note in seen.table_notes(items=items):
        click.echo(f"Note: {note}", err=True)
    show_csv(table)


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
