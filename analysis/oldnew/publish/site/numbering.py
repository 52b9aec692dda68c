"""Figure 2 and Figure S5 keep the number in their label; all others count up in a series of their own."""

import re
from collections.abc import Iterable
from itertools import count
from typing import Any

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from oldnew.publish.site.staged import staged_book

FIXED = re.compile(r"(?:fig|tab)-(s?\d+)")


def number(labels: Iterable[str], series: str) -> dict[str, str]:
    """The number of each label, given in reading order.

    Examples
    --------
    >>> number(["fig-s5", "fig-traces", "fig-2", "fig-checks"], "A")
    {'fig-s5': 'S5', 'fig-traces': 'A1', 'fig-2': '2', 'fig-checks': 'A2'}
    """
    fixed = {label: found[1].upper() if (found := FIXED.fullmatch(label)) else None for label in labels}
    free = (f"{series}{n}" for n in count(1) if f"{series}{n}" not in fixed.values())
    return {label: given or next(free) for label, given in fixed.items()}


def renumber(app: Sphinx, env: BuildEnvironment) -> list[str]:
    book = staged_book(app.srcdir)
    for kind in ("figure", "table"):
        pages: list[dict[str, Any]] = [
            env.toc_fignumbers.get(name, {}).get(kind, {}) for name in book["pages"]
        ]
        numbers = number((label for page in pages for label in page), book["series"])
        for page in pages:
            page.update({label: (numbers[label],) for label in page})
    return []


def setup(app: Sphinx) -> None:
    app.connect("env-get-updated", renumber, priority=900)  # after Sphinx has given its own numbers
