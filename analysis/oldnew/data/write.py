"""Tables as CSV that a spreadsheet shows as text, and that `read` takes back unchanged."""

import re
from pathlib import Path
from typing import Any, TextIO

import pandas as pd

from oldnew.data.count_tables import count_table
from oldnew.folders import replacing

__all__ = ["count_table", "guard_formula", "write_csv"]

_FORMULA = re.compile(r"\s*'*[=+\-@]")
_HARMLESS = re.compile(r"[+-](\d+\.?\d*|\.\d+)?|[+-]\d+\.?\d*e[+-]?\d+")


def write_csv(
    table: pd.DataFrame, target: Path | str | TextIO, *, index: bool = False, **options: Any
) -> None:
    """Write a table as UTF-8, with an apostrophe before any text that a spreadsheet would run.

    A file is replaced whole or not at all. Other options go to `DataFrame.to_csv`.

    Examples
    --------
    >>> import sys
    >>> write_csv(pd.DataFrame({"label": ["CS-", "=1+1", "-1"]}), sys.stdout)
    label
    CS-
    '=1+1
    -1
    """
    safe = (table.reset_index() if index else table).rename(columns=guard_formula)
    for position, dtype in enumerate(safe.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            safe.isetitem(position, safe.iloc[:, position].map(guard_formula))
    text = safe.to_csv(index=False, lineterminator="\n", **options)
    if isinstance(target, str | Path):
        with replacing(Path(target)) as draft:
            draft.write_bytes(text.encode())
    else:
        target.write(text)


def guard_formula(value: Any) -> Any:
    """Text that a spreadsheet would run gets an apostrophe before it."""
    runs = isinstance(value, str) and _FORMULA.match(value) and not _HARMLESS.fullmatch(value)
    return f"'{value}" if runs else value
