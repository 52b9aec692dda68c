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


def show(
    text: "RenderableType", *, style: str | None = None, soft_wrap: bool = False, width: int | None = None
) -> None:
    from rich.console import Console

    console = Console(markup=False, emoji=False, highlight=False, width=width)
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
    """Text wraps between words to fit a terminal. No word or number is broken, and no row in a file."""
    from rich import box
    from rich.cells import cell_len
    from rich.console import Console
    from rich.table import Table

    from oldnew.present.table import text_of

    columns, console = shown.shown(), Console()
    texts = [[text_of(each["heading"]), *map(text_of, each["cells"])] for each in columns]
    whole = [max(map(cell_len, column)) for column in texts]
    words = [max(cell_len(word) for text in column for word in text.split(" ")) for column in texts]
    least = [w if each["numeric"] else word for each, w, word in zip(columns, whole, words, strict=True)]
    margins, widths = 2 * len(columns), list(whole)
    while console.is_terminal and sum(widths) + margins > console.width and widths != least:
        widths[max(range(len(widths)), key=lambda place: widths[place] - least[place])] -= 1
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for each, (heading, *_), width in zip(columns, texts, widths, strict=True):
        table.add_column(heading, justify="right" if each["numeric"] else "left", max_width=width)
    for row in list(zip(*texts, strict=True))[1:]:
        table.add_row(*row)
    show(table, width=sum(widths) + 2 * margins)
