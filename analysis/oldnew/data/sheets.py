"""One file of any kind as a header and rows of text."""

from collections.abc import Set
from dataclasses import dataclass
from pathlib import Path

from oldnew.data.delimited import TOP, column_keys, decode, delimited_rows
from oldnew.data.frames import R_SUFFIXES, SPSS_SUFFIXES, frame_table
from oldnew.data.labels import column_key, quoted_list, tidy
from oldnew.data.limits import check_limit
from oldnew.data.records import is_json, json_table
from oldnew.data.workbooks import Rows, read_workbook
from oldnew.errors import InputError

SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm")
# Files of these kinds often lie beside the tables, as logs, settings or copies.
OTHER_SUFFIXES = (".iqdat", ".dat", ".txt", ".json", ".jsonl", *R_SUFFIXES, *SPSS_SUFFIXES)
UNREADABLE = (".xls", ".ods")
FEWEST_COLUMNS = 3


@dataclass(frozen=True)
class Sheet:
    """Rows as wide as the header, each with its place in the file, counted in `unit`s.

    `n_skipped` counts the rows that the exporting program added.
    """

    header: tuple[str, ...]
    rows: list[list[str]]
    lines: list[int]
    ends_in_newline: bool = True
    unit: str = "line"
    n_skipped: int = 0


def read_sheet(path: Path, wanted: Set[str], sheet: str | None = None) -> Sheet:
    """Read a file whose header is the row that has the most of the `wanted` column keys."""
    suffix = path.suffix.lower()
    if suffix in (".xlsx", ".xlsm"):
        return _under_header(path, _workbook_rows(path, wanted, sheet), wanted, ends_in_newline=True)
    if suffix in (*R_SUFFIXES, *SPSS_SUFFIXES):
        return _numbered(path, *frame_table(path, sheet), unit="row")
    text = decode(path)
    if "\0" in text[:4096] or suffix in UNREADABLE:
        raise InputError(
            f"{path} is not a text table (it holds binary data). Save it as CSV (UTF-8) or xlsx."
        )
    if is_json(path, text):
        return _numbered(path, *json_table(path, text), unit="record")
    rows = delimited_rows(path, text, wanted)
    return _under_header(path, rows, wanted, ends_in_newline=text.endswith(("\n", "\r")))


def _numbered(path: Path, header: list[str], rows: list[list[str]], *, unit: str) -> Sheet:
    lines = [line for line, row in enumerate(rows, 1) if any(row)]
    if not lines:
        raise InputError(f"{path} is empty. Replace it with a whole copy.")
    return Sheet(tuple(map(tidy, header)), [rows[line - 1] for line in lines], lines, unit=unit)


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
            f'{path} has the sheets {quoted_list(sheets)}. Name one in the description: sheet = "…".'
        )
    return sheets[titles[0]] if titles else []


def _header_row(rows: Rows, wanted: Set[str]) -> tuple[int, int]:
    """The position of the header, and how many wanted columns it has. Titles above it are narrower."""
    filled = [len(row) - row.count("") for _, row in rows[:TOP]]
    typical = sorted(filled)[len(filled) // 2]
    wide = [i for i, count in enumerate(filled) if count >= typical - 1 and count > min(1, typical - 1)]
    if len(found := wanted & column_keys(tuple(rows[0][1]))) > 1 and 0 in wide:
        return 0, len(found)
    matches = [len(wanted & column_keys(tuple(row))) for _, row in rows[:TOP]]
    return (matches.index(max(matches)) if max(matches) > 1 else wide[0]), max(matches)


def _under_header(path: Path, rows: Rows, wanted: Set[str], *, ends_in_newline: bool) -> Sheet:
    if not rows:
        raise InputError(f"{path} is empty. Replace it with a whole copy.")
    start = _header_row(rows, wanted)[0]
    header = rows[start][1]
    width = len(header)
    check_limit("columns", width, str(path))
    body = [numbered for numbered in rows[start + 1 :] if numbered[1] != header]
    n_rows, body = len(body), _without_additions(header, body)
    if not body:
        raise InputError(f"{path} has no rows under its header. Replace it with a whole copy.")
    uneven = [(line, row) for line, row in body if len(row) != width]
    if uneven == body[-1:] and len(body[-1][1]) < width and not ends_in_newline and body[-1] is rows[-1]:
        raise InputError(f"{path} is cut off in line {body[-1][0]}. Replace it with a whole copy.")
    if len(uneven) == len(body) and _have_row_names(body, width):
        header, uneven = ["", *header], []
    for line, row in uneven:
        if "".join(row[width:]).strip():
            raise InputError(
                f"{path}, line {line}: {len(row)} values under {width} column names. "
                "Name every column, and put quotes around a value that holds the separator."
            )
        row[:] = row[:width] + [""] * (width - len(row))
    values, lines = [row for _, row in body], [line for line, _ in body]
    return Sheet(tuple(map(tidy, header)), values, lines, ends_in_newline, n_skipped=n_rows - len(body))


def _without_additions(header: list[str], body: Rows) -> Rows:
    """Qualtrics adds the questions under the header and, in CSV, their ids. Gorilla adds a last line."""
    if len(body) > 1 and '{"ImportId"' in "".join(body[1][1]):
        body = body[2:]
    elif body and "ResponseId" in header and "Response ID" in body[0][1]:
        body = body[1:]
    return body[:-1] if body and "".join(body[-1][1]).strip() == "END OF FILE" else body


def _have_row_names(body: Rows, width: int) -> bool:
    """R's write.table numbers the rows, and gives that column no name."""
    numbers = {row[0] for _, row in body if len(row) == width + 1 and row[0].isdecimal() and row[-1].strip()}
    return len(numbers) == len(body) > 1
