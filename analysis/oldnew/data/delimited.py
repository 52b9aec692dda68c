"""A text file, and the rows of one whose values have a separator between them."""

import csv
import io
import re
from collections.abc import Set
from functools import lru_cache
from pathlib import Path

import clevercsv
from bs4 import UnicodeDammit

from oldnew.data.labels import column_key
from oldnew.data.limits import check_limit
from oldnew.data.workbooks import Rows
from oldnew.errors import InputError

TOP = 40  # The header is looked for in this many rows.


def delimited_rows(path: Path, text: str, wanted: Set[str]) -> Rows:
    """The rows that are not empty. The header has the most of the `wanted` column keys."""
    check_limit("rows", text.count("\n"), str(path))
    # Ordinary quoting holds however far down the first quote is, so only the separator is detected.
    separator = _separator(text, wanted)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        rows = [(reader.line_num, row) for row in reader if "".join(row).strip()]
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}. Look for an unclosed quote.") from None
    if '"' in text:
        _refuse_open_quote(path, rows, separator)
    return rows


@lru_cache(maxsize=256)
def column_keys(row: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(column_key, row))


def decode(path: Path) -> str:
    try:
        check_limit("bytes", path.stat().st_size, str(path))
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from None
    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def _separator(text: str, wanted: Set[str]) -> str:
    """Only marks in the header are candidates, as titles and values may hold the others."""
    lines = [line for line in text[:20_000].splitlines() if line.strip()][:TOP]
    used = [mark for mark in ",;\t|" if any(mark in line for line in lines)]
    if len(used) > 1 or (used and used[0] not in lines[0]):
        matches = [len(wanted & column_keys(tuple(_names(line)))) for line in lines]
        lines = lines[matches.index(max(matches)) :]
        used = [mark for mark in used if mark in lines[0]] or ([] if max(matches) > 2 else used)
    if len(used) < 2:  # Detection would take most of the time for a folder of small files.
        return used[0] if used else " "
    dialect = clevercsv.Detector().detect("\n".join(lines), delimiters=used)
    return dialect.delimiter if dialect and dialect.delimiter else used[0]


def _names(line: str) -> list[str]:
    return re.split('[,;\t|"]' if re.search("[,;\t|]", line) else '[ "]', line)


def _refuse_open_quote(path: Path, rows: Rows, separator: str) -> None:
    """A stray quote would swallow the rows after it without a word."""
    width = max((len(row) for _, row in rows[:TOP]), default=0)
    for line, row in rows:
        if "\n" in "".join(row):
            cell = next(cell for cell in row if "\n" in cell)
            # Lines of an instruction's text have few separators, and swallowed rows have one a column.
            swallowed = (width - 1) * max(1, cell.strip().count("\n") / 2)
            if cell.count(separator) >= (1 if len(row) < width else swallowed):
                start = line - cell.rstrip("\n").count("\n")
                raise InputError(f"{path}, line {start}: a quote is not closed. Close or remove it.")
