"""Text and tables on standard output, with labels shown as they are."""

import codecs
import io
from collections.abc import Mapping
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    import pandas as pd
    from rich.console import RenderableType

    from oldnew.present import table as tables

# Windows writes redirected output in a code page that lacks these, and a "?" would hide an effect's sign.
_PLAIN = {"−": "-", "′": "'"}


def _plainly(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return _PLAIN.get(error.object[error.start], "?"), error.start + 1


codecs.register_error("oldnew-plainly", _plainly)


def show(text: "RenderableType", *, style: str | None = None, soft_wrap: bool = False) -> None:
    from rich.console import Console

    console = Console(markup=False, emoji=False, highlight=False)
    if hasattr(console.file, "reconfigure"):
        # A terminal that cannot show a character is no reason to fail after the work is done.
        console.file.reconfigure(errors="oldnew-plainly")
    console.print(text, style=style, soft_wrap=soft_wrap)


def show_facts(facts: Mapping[str, str]) -> None:
    from rich.table import Table

    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="bold", no_wrap=True)
    grid.add_column(overflow="fold")
    for name, fact in facts.items():
        grid.add_row(name, fact)
    show(grid)


def show_csv(frame: "pd.DataFrame") -> None:
    """As UTF-8, whatever the terminal's encoding, because it is meant for a file."""
    from oldnew.data.write import write_csv

    text = io.StringIO()
    write_csv(frame, text)
    click.echo(text.getvalue().encode(), nl=False)


def show_table(shown: "tables.Table") -> None:
    from rich import box
    from rich.table import Table

    from oldnew.present import table as tables

    columns = shown.shown()
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for each in columns:
        heading, numeric = tables.text_of(each["heading"]), each["numeric"]
        table.add_column(heading, justify="right" if numeric else "left", overflow="fold", no_wrap=numeric)
    for row in zip(*(each["cells"] for each in columns), strict=True):
        table.add_row(*map(tables.text_of, row))
    show(table)
