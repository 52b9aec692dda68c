"""Figure 2 and Figure S5 keep the number in their label; all others count up in a series of their own."""

import re
from collections.abc import Iterable
from itertools import count

FIXED = re.compile(r"(?:fig|tab)-(s?\d+)")


def numbers(labels: Iterable[str], series: str) -> dict[str, str]:
    """The number of each label, given in reading order. The result is in the order of a list of figures.

    Examples
    --------
    >>> numbers(["fig-s5", "fig-traces", "fig-2", "fig-checks"], "A")
    {'fig-2': '2', 'fig-s5': 'S5', 'fig-traces': 'A1', 'fig-checks': 'A2'}
    """
    fixed = {label: found[1].upper() if (found := FIXED.fullmatch(label)) else None for label in labels}
    free = (f"{series}{n}" for n in count(1) if f"{series}{n}" not in fixed.values())
    given = {label: number or next(free) for label, number in fixed.items()}

    def place(label: str) -> tuple[bool, bool, int]:
        digits = given[label].lstrip(series + "S")
        return digits != given[label], not given[label].startswith("S"), int(digits)

    return {label: given[label] for label in sorted(given, key=place)}
