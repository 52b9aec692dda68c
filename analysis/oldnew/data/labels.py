"""Users' text: how it is tidied, compared, sorted and quoted."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

# These mean "nothing" only where a value may be absent. As a name or a condition they are labels.
BLANKS = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "none", "null", ".", "-", "--"})

_INVISIBLE = re.compile(r"[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_SPACE = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_FORMULA_GUARD = re.compile(r"^'(?='*[=+\-@])")
DASHES = str.maketrans("−–—‐‑", "-----")
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?")


def as_text(value: Any) -> str:
    """A cell of a spreadsheet, a DataFrame or a description as its owner would type it."""
    if isinstance(value, str):
        return value
    if pd.isna(value) is True:
        return ""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value)


def tidy(text: str) -> str:
    """Text without stray spaces, invisible characters or the apostrophe that guards against a formula."""
    text = _SPACE.sub(" ", _INVISIBLE.sub("", unicodedata.normalize("NFC", text))).strip()
    return _FORMULA_GUARD.sub("", text)


def label_key(text: str) -> str:
    """What two spellings of one label have in common. 007, 7 and 7.0 stay apart."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold().translate(DASHES)


def column_key(text: str) -> str:
    """What two spellings of one column name have in common."""
    return label_key(text).replace(" ", "_")


def bare_name(text: str) -> str:
    """A column's name as its letters and digits alone, to compare with the names that labs use."""
    return re.sub(r"[\W_]", "", label_key(text))


def parse_number(text: str) -> float:
    """The number that a text spells with a decimal point or comma, or NaN."""
    key = label_key(text)
    return float(key.replace(",", ".")) if _NUMBER.fullmatch(key) else np.nan


def code_key(text: str) -> str:
    """What two spellings of one code have in common: as `label_key`, but 1, 01, 1.0 and 1,0 agree."""
    words = label_key(text).split()
    return " ".join(f"{parse_number(word):.0f}" if _is_whole(word) else word for word in words)


def answer_key(text: str) -> str:
    """As `code_key`, for the names in an EQN file, which have an underscore in place of a space."""
    return code_key(text.replace("_", " "))


def _is_whole(text: str) -> bool:
    return parse_number(text).is_integer() and abs(parse_number(text)) < 1e15


def _plain(text: str) -> str:
    """A whole number without the decimals that a program gave it."""
    return code_key(text) if _is_whole(text) and not text.lstrip("+-").isdigit() else text


def is_blank(text: str) -> bool:
    return label_key(text) in BLANKS


def natural(text: str) -> tuple[list[str | tuple[int, str]], str]:
    """A sort key that puts P2 before P10, whatever the letter case."""
    parts = re.split(r"([0-9]+)", label_key(text))
    digits = [part.lstrip("0") for part in parts]
    return [(len(digits[i]), digits[i]) if i % 2 else part for i, part in enumerate(parts)], label_key(text)


def each(values: pd.Series, function: Callable[[str], Any], dtype: type = object) -> pd.Series:
    """`values.map(function)`, with one call for each distinct value."""
    codes, distinct = pd.factorize(values)
    results: np.ndarray = np.array([function(value) for value in distinct], dtype=dtype)
    return pd.Series(results[codes], index=values.index, dtype=dtype)


def unify(values: pd.Series, key: Callable[[str], str] = label_key) -> pd.Series:
    """Each label in its most frequent spelling, whatever the order of the rows."""
    spelling: dict[str, str] = {}
    for text, _ in sorted(values.value_counts().items(), key=lambda pair: (-pair[1], pair[0])):
        spelling.setdefault(key(text), text)
    return each(values, lambda text: spelling[key(text)])


def unify_codes(values: pd.Series) -> pd.Series:
    """As `unify`, for labels that may be numbers. Nothing but NA is no label at all."""
    labels = unify(each(values, _plain), code_key)
    named = set(labels.unique()) - {""}
    return each(labels, lambda _: "") if len(named) == 1 and is_blank(named.pop()) else labels


def quoted_list(labels: Iterable[str], most: int = 8) -> str:
    """Labels in quotes for a message, cut short where they are many or long."""
    quoted = [f'"{label if len(label) <= 120 else label[:120] + "…"}"' for label in labels]
    return ", ".join(quoted[:most]) + (f" and {len(quoted) - most:,} more" if len(quoted) > most else "")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
