"""What an estimate says about an effect, from its interval and the region of practical equivalence."""

from typing import Any, Literal, NamedTuple

import numpy as np

Strength = Literal["clear", "tentative", "negligible", "uncertain"]


class Decision(NamedTuple):
    """`sign` is 1 or -1 for a clear or a tentative effect, and otherwise 0."""

    strength: Strength
    sign: int


def decide(row: Any, rope: float, *, odds_ratio: bool = False) -> Decision:
    """Judge one row of `estimate`, whose ROPE had this half-width (in log-odds, for an odds ratio).

    An effect is clear if its interval lies outside the ROPE, and tentative if it only excludes zero. Otherwise
    it is negligible if most of the posterior lies in the ROPE, and uncertain if not.

    Examples
    --------
    >>> decide({"lower": 1.09, "upper": 1.39, "pr_rope": 0.34}, 0.18, odds_ratio=True)
    Decision(strength='tentative', sign=1)
    """
    lower, upper = np.log([row["lower"], row["upper"]]) if odds_ratio else (row["lower"], row["upper"])
    if lower <= 0 <= upper:
        return Decision("negligible" if row["pr_rope"] > 0.5 else "uncertain", 0)
    return Decision("clear" if min(abs(lower), abs(upper)) > rope else "tentative", 1 if lower > 0 else -1)
