"""What a table's cell may hold, and how a DataFrame becomes a table to read or a file to download."""

import re
from dataclasses import asdict, dataclass
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np
import pandas as pd

from oldnew.data.write import guard_formula

MISSING = "–"
NUMBER_LIKE = re.compile(r"([\d\s.,;%×e<>≤≥±+−–\-/\[\]()]|of)+")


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
class Mark:
    """A word, such as a verdict, in the colour of its tone."""

    text: str
    tone: Literal["good", "fair", "bad", "plain"] = "plain"


class Verbatim(str):
    """Text that holds a user's own words, which `Page.text` takes even if one of them is "nan"."""


def describe_table(frame: pd.DataFrame) -> dict[str, Any]:
    """The header, the rows and which columns hold numbers, in a form that JSON can carry."""
    frame = with_named_index(frame)
    rows = [[describe_cell(value) for value in row] for row in frame.itertuples(index=False, name=None)]
    return {
        "header": [describe_cell(name) for name in frame.columns],
        "rows": rows,
        "numeric": [holds_numbers([row[column]["text"] for row in rows]) for column in range(frame.shape[1])],
    }


def describe_cell(value: Any) -> dict[str, str]:
    if isinstance(value, Math | Link | Mark):
        return {"kind": type(value).__name__.lower(), **asdict(value)}
    return {"kind": "text", "text": cell_text(value)}


def cell_text(value: Any) -> str:
    if isinstance(value, tuple):
        return " ".join(cell_text(part) for part in value).strip()
    if pd.isna(value) is True:
        return MISSING
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, Integral):
        return f"{value:,}".replace("-", "−")
    if isinstance(value, Real):
        rounded = f"{value:,.0f}" if abs(float(value)) >= 99.95 else f"{value:#.3g}"
        return rounded.replace("-", "−")
    return str(value)


def holds_numbers(texts: list[str]) -> bool:
    filled = [text for text in texts if text not in ("", MISSING)]
    return 2 * sum(bool(NUMBER_LIKE.fullmatch(text)) for text in filled) > len(filled)


def as_csv(frame: pd.DataFrame) -> str:
    """The frame at full precision, with no text that a spreadsheet would run as a formula."""
    frame = with_named_index(frame)
    header = [inert(cell_text(name) if isinstance(name, tuple) else name) for name in frame.columns]
    return frame.astype(object).map(inert).to_csv(index=False, header=header, lineterminator="\n")


def inert(value: Any) -> Any:
    return guard_formula(value.text if isinstance(value, Math | Link | Mark) else value)


def with_named_index(frame: pd.DataFrame) -> pd.DataFrame:
    named = any(name is not None for name in frame.index.names)
    return frame.reset_index(drop=not named, allow_duplicates=True)
