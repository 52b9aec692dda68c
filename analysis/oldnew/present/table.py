"""A table is a frame of numbers, and a rule for each column that says how a row reads."""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import asdict, dataclass
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np
import pandas as pd

from oldnew.data.write import guard_formula
from oldnew.present.notation import NotANumberError

MISSING = "–"
NUMBER_LIKE = re.compile(r"([\d\s.,;%×e<>≤≥±+−–\-/\[\]()]|of)+")

Row = Mapping[Any, Any]
Pieces = list[dict[str, str]]


@dataclass(frozen=True)
class Math:
    """A formula in LaTeX, without dollar signs."""

    text: str


@dataclass(frozen=True)
class Link:
    """Text that leads to a record's `target`, to a label such as ``fig-2``, or to a web address."""

    text: str
    target: str


@dataclass(frozen=True)
class Anchor:
    """Text with a label, to which links can lead."""

    text: str
    label: str


@dataclass(frozen=True)
class Mark:
    """A word, such as a verdict, in the colour of its tone."""

    text: str
    tone: Literal["good", "fair", "bad", "plain"] = "plain"


@dataclass(frozen=True, eq=False)
class Table:
    """A rule sees one row and nothing else, so the CSV has the rows that are shown and all that they show.

    Parameters
    ----------
    frame
        The numbers and their labels. A named index counts as columns.
    columns
        For each heading, the name of a column or a function of the row. That returns text, a number, a
        `Math`, `Link`, `Anchor` or `Mark`, or a list of them. A NaN reads as a dash, and a column that no row
        fills is left out. By default every column is shown under its name.

    Examples
    --------
    >>> from oldnew.present.notation import probability, with_interval
    >>> frame = pd.DataFrame({"phase": ["pre"], "mean": 1.061, "lower": 0.93, "upper": 1.2, "p": 0.934})
    >>> table = Table(frame, {"Phase": "phase", "Ratio": with_interval, "p": column("p", probability)})
    >>> table.texts().iloc[0].tolist()
    ['pre', '1.06 [0.93,\\xa01.20]', '.93']
    """

    frame: pd.DataFrame
    columns: Mapping[Any, Hashable | Callable[[Row], Any]] | None = None

    def shown(self) -> list[dict[str, Any]]:
        """Each column's heading, its cells and whether they are numbers, in a form that JSON can carry."""
        if self.columns is None:
            columns = [(name, list(values)) for name, values in _flat(self.frame).items()]
            return [_describe(heading, values) for heading, values in columns]
        rows = rows_of(self.frame)
        shown = [_describe(name, [_apply(rule, row) for row in rows]) for name, rule in self.columns.items()]
        return [each for each in shown if not rows or set(map(text_of, each["cells"])) - {"", MISSING}]

    def texts(self) -> pd.DataFrame:
        """The table as it reads, in plain text."""
        shown = self.shown()
        cells = zip(*(map(text_of, each["cells"]) for each in shown), strict=True)
        return pd.DataFrame(cells, columns=[text_of(each["heading"]) for each in shown])

    def csv(self) -> str:
        """The frame at full precision, with no text that a spreadsheet would run as a formula."""
        frame = _flat(self.frame)
        header = [guard_formula(text_of(_pieces(name))) for name in frame.columns]
        return frame.astype(object).map(guard_formula).to_csv(index=False, header=header, lineterminator="\n")


def column(name: Hashable, show: Callable[..., Any], *arguments: Any, **options: Any) -> Callable[[Row], Any]:
    """The rule that passes one column, or one group of `side_by_side`, to a function such as `number`."""
    return lambda row: None if _is_missing(row[name]) else show(row[name], *arguments, **options)


def side_by_side(
    frame: pd.DataFrame, rows: list[str], by: str, values: Iterable[str] = ("mean", "lower", "upper")
) -> pd.DataFrame:
    """A group of the columns `values` for each level of `by`. Rows and groups keep their order."""
    groups = {
        name: own.set_index(rows)[list(values)] for name, own in frame.groupby(by, sort=False, observed=True)
    }
    return pd.concat(groups, axis="columns").reindex(frame.drop_duplicates(rows).set_index(rows).index)


def rows_of(frame: pd.DataFrame) -> list[dict[Any, Any]]:
    flat = _flat(frame)
    return [nested(zip(flat.columns, row, strict=True)) for row in flat.itertuples(index=False, name=None)]


def nested(pairs: Iterable[tuple[Any, Any]]) -> dict[Any, Any]:
    """A dict, with one more level for each part of a key that is a tuple. Empty parts at its end do not count."""
    tree: dict[Any, Any] = {}
    for key, value in pairs:
        path = list(key) if isinstance(key, tuple) else [key]
        while len(path) > 1 and path[-1] == "":
            path.pop()
        branch = tree
        for part in path[:-1]:
            branch = branch.setdefault(part, {})
        branch[path[-1]] = value
    return tree


def text_of(pieces: Pieces) -> str:
    return "".join(piece["text"] for piece in pieces)


def _flat(frame: pd.DataFrame) -> pd.DataFrame:
    named = any(name is not None for name in frame.index.names)
    return frame.reset_index(drop=not named, allow_duplicates=True)


def _apply(rule: Any, row: Row) -> Any:
    try:
        return rule(row) if callable(rule) else row[rule]
    except NotANumberError:
        return None


def _describe(heading: Any, values: list[Any]) -> dict[str, Any]:
    cells = [_pieces(value) for value in values]
    filled = [text for text in map(text_of, cells) if text not in ("", MISSING)]
    numeric = 2 * sum(bool(NUMBER_LIKE.fullmatch(text)) for text in filled) > len(filled)
    return {"heading": _pieces(heading), "cells": cells, "numeric": numeric}


def _pieces(value: Any) -> Pieces:
    if isinstance(value, list):
        return [piece for part in value for piece in _pieces(part)]
    if isinstance(value, Math | Link | Anchor | Mark):
        return [{"kind": type(value).__name__.lower(), **asdict(value)}]
    return [{"kind": "text", "text": _text(value)}]


def _text(value: Any) -> str:
    if isinstance(value, tuple):
        return " ".join(map(_text, value)).strip()
    if _is_missing(value):
        return MISSING
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, Integral):
        return f"{value:,}".replace("-", "−")
    if isinstance(value, Real):
        rounded = f"{value:,.0f}" if abs(float(value)) >= 99.95 else f"{value:#.3g}"
        return rounded.replace("-", "−")
    return str(value)


def _is_missing(value: Any) -> bool:
    return pd.isna(value) is True
