"""Numbers and lists as figures and prose print them: real minus signs, and no leading zero where APA style has none.

Each function is also a filter for a chapter's prose.
"""

import math
from collections.abc import Iterable
from typing import Any

NO_BREAK = "\u00a0"


class NotANumberError(ValueError):
    """A table shows a dash for this, and a sentence fails."""


def number(value: float, decimals: int = 2, *, bounded: bool = False, signed: bool = False) -> str:
    """A rounded number. One that is `bounded` by 1, as a probability or a correlation is, has no leading zero.

    Examples
    --------
    >>> number(-6786.84, 1), number(0.614, bounded=True), number(-0.001), number(1.4, 1, signed=True)
    ('−6,786.8', '.61', '0.00', '+1.4')
    """
    if value is None or math.isnan(value):
        raise NotANumberError(f"{value} cannot be written as a number.")
    digits = f"{abs(value):,.{decimals}f}"
    sign = "" if not digits.strip("0.,") else "−" if value < 0 else "+" if signed else ""
    return sign + (digits.removeprefix("0") if bounded and decimals else digits)


def interval(lower: float, upper: float, decimals: int = 2, *, bounded: bool = False) -> str:
    """Two bounds in brackets, which stay on one line."""
    return (
        f"[{number(lower, decimals, bounded=bounded)},{NO_BREAK}{number(upper, decimals, bounded=bounded)}]"
    )


def probability(value: float, decimals: int = 2) -> str:
    """A posterior share or a p value, which is never rounded to certainty.

    Examples
    --------
    >>> probability(0.34), probability(0.0004, 3), probability(1.0)
    ('.34', '<.001', '>.99')
    """
    step = 10.0**-decimals
    if value < step:
        return f"<{number(step, decimals, bounded=True)}"
    if value > 1 - step:
        return f">{number(1 - step, decimals, bounded=True)}"
    return number(value, decimals, bounded=True)


def listing(items: Iterable[object], *, empty: str = "none") -> str:
    """Items as a sentence lists them.

    Examples
    --------
    >>> listing([1, 2, 4]), listing([])
    ('1, 2 and 4', 'none')
    """
    items = list(items)
    if any(item is None for item in items):
        raise NotANumberError("A list that holds None cannot be written in a sentence.")
    *others, final = [str(item) for item in items] or [empty]
    return f"{', '.join(others)} and {final}" if others else final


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
