"""The sheets of an xlsx file as rows of text."""

import warnings
import zipfile
from pathlib import Path
from typing import Any, BinaryIO

from oldnew.data.labels import as_text
from oldnew.data.limits import check_limit
from oldnew.errors import InputError

# With the cell's name after it, this stands for a formula that no spreadsheet program has calculated.
NO_VALUE = "\0"

Rows = list[tuple[int, list[str]]]


def read_workbook(path: Path) -> dict[str, Rows]:
    """Each sheet's rows that are not empty, with their numbers."""
    try:
        with zipfile.ZipFile(path) as archive:
            check_limit("bytes", sum(part.file_size for part in archive.infolist()), f"{path}, unpacked")
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            return {sheet.title: _rows(sheet, file) for sheet in _sheets(file, data_only=False)}
    except InputError:
        raise
    except Exception as error:  # A damaged workbook fails in the zip, XML or spreadsheet layer.
        raise InputError(f"{path} cannot be read as xlsx ({error}). Save it again, or as CSV.") from None


def _sheets(file: BinaryIO, *, data_only: bool) -> list[Any]:
    import openpyxl

    sheets = openpyxl.load_workbook(file, read_only=True, data_only=data_only).worksheets
    for sheet in sheets:
        sheet.reset_dimensions()  # Some programs state too small a range.
    return list(sheets)


def _rows(sheet: Any, file: BinaryIO) -> Rows:
    rows, formulas = [], set()
    for cells in sheet.iter_rows():
        rows.append([as_text(cell.value) for cell in cells])
        formulas |= {(cell.row, cell.column) for cell in cells if cell.data_type == "f"}
    if formulas:  # One pass gives either the formulas or their values.
        stored = next(other for other in _sheets(file, data_only=True) if other.title == sheet.title)
        for line, cells in enumerate(stored.iter_rows(), 1):
            for column, cell in enumerate(cells, 1):
                if (line, column) in formulas:
                    never_run = cell.value is None and cell.data_type != "str"
                    rows[line - 1][column - 1] = (
                        NO_VALUE + cell.coordinate if never_run else as_text(cell.value)
                    )
    return [(line, row) for line, row in enumerate(rows, 1) if "".join(row).strip()]
