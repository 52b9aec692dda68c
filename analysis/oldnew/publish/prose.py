"""All that a chapter needs to put a result into a sentence or a table."""

from typing import Any

from oldnew.results.notation import interval, listing, number, probability

__all__ = [
    "interval",
    "listing",
    "number",
    "out_of",
    "percent",
    "probability",
    "sentence_case",
    "with_interval",
]


def with_interval(row: Any, decimals: int = 2, *, bounded: bool = False) -> str:
    """An estimate, from anything that has a `mean`, a `lower` and an `upper` by name.

    Examples
    --------
    >>> print(with_interval({"mean": 0.612, "lower": 0.558, "upper": 0.668}, bounded=True).replace("\\xa0", " "))
    .61 [.56, .67]
    """
    bounds = interval(row["lower"], row["upper"], decimals, bounded=bounded)
    return f"{number(row['mean'], decimals, bounded=bounded)} {bounds}"


def percent(share: float, decimals: int = 0) -> str:
    return f"{number(100 * share, decimals)}%"


def out_of(count: int, total: int) -> str:
    """How many of a known number.

    Examples
    --------
    >>> out_of(3, 10), out_of(10, 10), out_of(0, 10)
    ('3 of the 10', 'all 10', 'none of the 10')
    """
    return f"all {total:,}" if count == total else f"{f'{count:,}' if count else 'none'} of the {total:,}"


def sentence_case(text: str) -> str:
    """Unlike `str.capitalize`, this leaves capitals such as those of "SD" and "CS+"."""
    return text[:1].upper() + text[1:]
