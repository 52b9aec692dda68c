"""One CSV, TSV or xlsx file as a header and rows of text."""

import csv
import io
import re
from collections.abc import Set
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import clevercsv
from bs4 import UnicodeDammit

from oldnew.data.labels import column_key, listing, tidy
from oldnew.data.limits import check_limit
from oldnew.data.workbooks import Rows, read_workbook
from oldnew.errors import InputError

SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm")
UNREADABLE = (".xls", ".ods")
FEWEST_COLUMNS = 3
_TOP = 40  # The header is looked for in this many rows.


@dataclass(frozen=True)
class Sheet:
    """Rows as wide as the header, with the line of the file on which each ends."""

    header: tuple[str, ...]
    rows: list[list[str]]
    lines: list[int]
    ends_in_newline: bool = True


def read_sheet(path: Path, wanted: Set[str], sheet: str | None = None) -> Sheet:
    """Read a file whose header is the row that has the most of the `wanted` column keys."""
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return _under_header(path, _workbook_rows(path, wanted, sheet), wanted, ends_in_newline=True)
    text = decode(path)
    if "\0" in text[:4096] or path.suffix.lower() in UNREADABLE:
        raise InputError(
            f"{path} is not a text table (it holds binary data). Save it as CSV (UTF-8) or xlsx."
        )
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
    return _under_header(path, rows, wanted, ends_in_newline=text.endswith(("\n", "\r")))


def decode(path: Path) -> str:
    try:
        check_limit("bytes", path.stat().st_size, str(path))
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from None
    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def _separator(text: str, wanted: Set[str]) -> str:
    """Only marks in the header are candidates, as titles and values may hold the others."""
    lines = [line for line in text[:20_000].splitlines() if line.strip()][:_TOP]
    used = [mark for mark in ",;\t|" if any(mark in line for line in lines)]
    if len(used) > 1 or (used and used[0] not in lines[0]):
        matches = [len(wanted & _keys(tuple(_names(line)))) for line in lines]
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
    width = max((len(row) for _, row in rows[:_TOP]), default=0)
    for line, row in rows:
        if "\n" in "".join(row):
            cell = next(cell for cell in row if "\n" in cell)
            if cell.count(separator) >= (1 if len(row) < width else width - 1):
                start = line - cell.rstrip("\n").count("\n")
                raise InputError(f"{path}, line {start}: a quote is not closed. Close or remove it.")


def _workbook_rows(path: Path, wanted: Set[str], name: str | None) -> Rows:
    sheets = read_workbook(path)
    if name is None:
        found = {title: _header_row(rows, wanted)[1] for title, rows in sheets.items() if rows}
        # A sheet of the same kind may lack an optional column or two, and must not be passed over.
        most = max(found.values(), default=0)
        titles = [title for title in found if found[title] >= min(most, max(FEWEST_COLUMNS, most - 2))]
    else:
        titles = [title for title in sheets if column_key(title) == column_key(name)]
    if len(titles) > 1 or (name and not titles):
        raise InputError(
            f'{path} has the sheets {listing(sheets)}. Name one in the description: sheet = "…".'
        )
    return sheets[titles[0]] if titles else []


@lru_cache(maxsize=256)
def _keys(row: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(column_key, row))


def _header_row(rows: Rows, wanted: Set[str]) -> tuple[int, int]:
    """The position of the header, and how many wanted columns it has. Titles above it are narrower."""
    filled = [len(row) - row.count("") for _, row in rows[:_TOP]]
    typical = sorted(filled)[len(filled) // 2]
    wide = [i for i, count in enumerate(filled) if count >= typical - 1 and count > min(1, typical - 1)]
    if len(found := wanted & _keys(tuple(rows[0][1]))) > 1 and 0 in wide:
        return 0, len(found)
    matches = [len(wanted & _keys(tuple(row))) for _, row in rows[:_TOP]]
    return (matches.index(max(matches)) if max(matches) > 1 else wide[0]), max(matches)


def _under_header(path: Path, rows: Rows, wanted: Set[str], *, ends_in_newline: bool) -> Sheet:
    if not rows:
        raise InputError(f"{path} is empty. Replace it with a whole copy.")
    start = _header_row(rows, wanted)[0]
    header = rows[start][1]
    width = len(header)
    check_limit("columns", width, str(path))
    body = [(line, row) for line, row in rows[start + 1 :] if row != header]
    if not body:
        raise InputError(f"{path} has no rows under its header. Replace it with a whole copy.")
    uneven = [(line, row) for line, row in body if len(row) != width]
    if uneven == body[-1:] and len(body[-1][1]) < width and not ends_in_newline:
        raise InputError(f"{path} is cut off in line {body[-1][0]}. Replace it with a whole copy.")
    for line, row in uneven:
        if "".join(row[width:]).strip():
            raise InputError(
                f"{path}, line {line}: {len(row)} values under {width} column names. "
                "Name every column, and put quotes around a value that holds the separator."
            )
        row[:] = row[:width] + [""] * (width - len(row))
    return Sheet(tuple(map(tidy, header)), [row for _, row in body], [n for n, _ in body], ends_in_newline)
