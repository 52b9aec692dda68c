"""Rows of text that remember where they came from, and their translation into labels and numbers."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from oldnew.data.labels import (
    as_text,
    code_key,
    column_key,
    each,
    is_blank,
    label_key,
    parse_number,
    quoted_list,
    tidy,
)
from oldnew.data.limits import check_limit
from oldnew.data.sections import Codes, Range
from oldnew.data.workbooks import NO_VALUE
from oldnew.errors import InputError

# Upper case, so that they differ from the key of every user's column.
FILE, LINE = "FILE", "LINE"
_THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")

_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?P<mark>[., '’])\d{3}((?P=mark)\d{3})*((?!(?P=mark))[.,]\d+)?")


@dataclass(frozen=True, eq=False)
class RawTable:
    """Untouched text under column keys. A value is missing only where its file lacks the column.

    Columns whose name is `doubled`, files that are `damaged`, and formulas without a value are errors only if
    they are used. A DataFrame has no `paths`. `units` says what LINE counts in each file, and
    `n_skipped` how many rows of the files were never data.
    """

    frame: pd.DataFrame
    spelling: Mapping[str, str]
    name: str
    doubled: frozenset[str] = frozenset()
    damaged: Mapping[str, str] = field(default_factory=dict)
    paths: tuple[Path, ...] = ()
    passed_over: tuple[Path, ...] = ()
    units: Mapping[str, str] = field(default_factory=dict)
    n_skipped: int = 0

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, name: str = "The DataFrame") -> Self:
        check_limit("rows", len(frame), name)
        frame = frame.reset_index([n for n in frame.index.names if n is not None and n not in frame])
        header = [tidy(as_text(column)) for column in frame]
        keys = [column_key(column) for column in header]
        text = pd.DataFrame({key: _text(frame.iloc[:, i]) for i, key in enumerate(keys)}, dtype=object)
        filled = (text != "").any(axis=1)
        if not filled.any():
            raise InputError(f"{name} has no rows.")
        text = text.assign(**{FILE: name, LINE: np.arange(len(text))})[filled]
        return cls(text, dict(zip(keys, header, strict=True)), name, doubled_keys(keys))

    def has(self, column: str) -> bool:
        return column_key(column) in self.spelling

    def is_usable(self, column: str) -> bool:
        """Whether a column can be read: every file has it once, and none of its formulas lacks a value."""
        if not self.has(column) or column_key(column) in self.doubled:
            return False
        values = self.frame[column_key(column)].unique()
        return all(isinstance(value, str) and not value.startswith(NO_VALUE) for value in values)

    def select(self, keep: pd.Series) -> Self:
        return self if keep.all() else replace(self, frame=self.frame[keep])

    def refuse_damaged(self, unused_files: Iterable[str] = ()) -> None:
        for file in sorted(self.damaged.keys() - set(unused_files)):
            raise InputError(f"{file} {self.damaged[file]}. Replace it with a whole copy.")

    def place(self, row: Any) -> str:
        file, line = self.frame.loc[row, [FILE, LINE]]
        return f"{file}, {self.units.get(file, 'position')} {line}"

    def refuse(self, bad: pd.Series, columns: Sequence[str], problem: str) -> None:
        """Stop at the first bad row, with its file, line, column and value."""
        if bad.any():
            row, more = bad.idxmax(), bad.index[bad].nunique() - 1
            value = self.select(pd.Series(self.frame.index == row, self.frame.index)).text(columns).iloc[0]
            others = f" (and {more:,} more)" if more else ""
            raise InputError(
                f"{self.place(row)}{others}, column {quoted_list(columns)}: {quoted_list([value])} {problem}"
            )

    def text(self, columns: Sequence[str]) -> pd.Series:
        """The tidied values of a column, or those of several with a space between."""
        first, *others = map(self._tidied, columns)
        return each(first.str.cat(others, sep=" ").astype(object), tidy) if others else first

    def numbers(self, column: str) -> pd.Series:
        """A column of numbers with decimal points or commas, NaN where it is blank."""
        written = self.text([column])
        text = each(written, _ungrouped)
        if (text != written)[written.str.contains(r"\..*[.,]")].any():  # Points mark thousands here.
            unclear = each(written, lambda value: bool(_THOUSANDS_OR_DECIMALS.fullmatch(value)), bool)
            self.refuse(
                unclear, [column], "could have decimals or thousands. Leave out the marks for thousands."
            )
        values = each(text, parse_number, float)
        bad = ~np.isfinite(values) & ~each(text, is_blank, bool)
        self.refuse(bad, [column], "is not a number. Write digits alone, or leave the cell empty.")
        unclear = each(text, lambda value: bool(_THOUSANDS_OR_DECIMALS.fullmatch(value)), bool)
        comma, point = (values.notna() & text.str.contains(mark, regex=False) for mark in ",.")
        if point.any() or not (comma & ~unclear).any():
            self.refuse(
                comma & unclear, [column], "could have decimals or thousands. Use a decimal point alone."
            )
        return values

    def counts(self, column: str) -> pd.Series:
        """A column of whole numbers, NaN where it is blank."""
        values = self.numbers(column)
        bad = values.notna() & ((values < 0) | (values % 1 != 0))
        self.refuse(bad, [column], "is not a count. Give whole numbers of answers, not rates.")
        text = self.text([column])
        if not text.str.contains(".", regex=False).all():
            unclear = each(text, lambda value: bool(_THOUSANDS_OR_DECIMALS.fullmatch(value)), bool)
            self.refuse(unclear, [column], "could have decimals or thousands. Write digits alone.")
        return values

    def translate(self, columns: Sequence[str], codes: Mapping[Any, Codes]) -> pd.Series:
        """The label whose codes hold each value, or None."""
        text = self.text(columns)
        labels = {
            value: [label for label in codes if matches(value, codes[label])] for value in text.unique()
        }
        for value, found in labels.items():
            if len(found) > 1:
                self.refuse(text == value, columns, f"is listed under {quoted_list(found)}. List it once.")
        return each(text, lambda value: labels[value][0] if labels[value] else None)

    def _tidied(self, column: str) -> pd.Series:
        values = self._column(column)

        def tidied(value: str) -> str:
            if value.startswith(NO_VALUE):
                raise InputError(
                    f'{self.place((values == value).idxmax())}, column "{column}": cell '
                    f"{value.removeprefix(NO_VALUE)} holds a formula whose value was never stored. Open the "
                    "workbook in Excel or LibreOffice and save it, or replace the formulas by their values."
                )
            return tidy(value)

        return each(values, tidied)

    def _column(self, column: str) -> pd.Series:
        key = column_key(column)
        if key in self.doubled:
            raise InputError(f'{self.name}: two columns are called "{column}". Rename one of them.')
        if key not in self.spelling:
            raise InputError(
                f'{self.name} has no column "{column}", only {quoted_list(self.spelling.values(), 30)}. '
                "Name the right one in a study description; `oldnew init` drafts one."
            )
        values = self.frame[key]
        if values.isna().any():
            file = self.frame[FILE][values.isna()].iloc[0]
            raise InputError(
                f'{file} has no column "{column}", which other files have. '
                'Mend it, or choose the files in the description: files = "…".'
            )
        return values


def matches(value: str, codes: Codes) -> bool:
    return any(_matches(value, code) for code in codes)


def _matches(value: str, code: str | Range) -> bool:
    if isinstance(code, Range):
        return code.holds(parse_number(value))
    if "*" in code and code != "*":
        return bool(re.fullmatch(".*".join(map(re.escape, label_key(code).split("*"))), label_key(value)))
    return code_key(value) == code_key(code) or parse_number(value) == parse_number(code)


def doubled_keys(keys: Sequence[str]) -> frozenset[str]:
    index = pd.Index(keys)
    return frozenset(index[index.duplicated()])


def _ungrouped(text: str) -> str:
    """A number without its marks for thousands, where they cannot be its decimal mark."""
    match = _GROUPED.fullmatch(text)
    if not match or _THOUSANDS_OR_DECIMALS.fullmatch(text):
        return text
    return text.replace(match["mark"], "")


def _text(values: pd.Series) -> np.ndarray:
    return np.array([as_text(value) for value in values.tolist()], dtype=object)
