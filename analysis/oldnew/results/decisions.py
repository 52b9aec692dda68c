"""What an estimate says about an effect, from its interval and the region of practical equivalence."""

from dataclasses import dataclass
from math import isfinite
from numbers import Real
from typing import Any, NamedTuple, Self

import numpy as np

from oldnew.errors import InputError
from oldnew.models.family import Parameter
from oldnew.results.estimates import INTERVAL, bounds

CLEAR, TENTATIVE, NEGLIGIBLE, UNCERTAIN = "clear", "tentative", "negligible", "uncertain"
DEPENDS = "depends on the model"


@dataclass(frozen=True)
class Rules:
    """The mass of every interval, and the half-width of every ROPE. With None, each link has its own."""

    interval: float = INTERVAL
    rope: float | None = None

    def changed(self, interval: float | None = None, rope: float | None = None) -> Self:
        """An interval is given in per cent or as a share.

        Examples
        --------
        >>> Rules().changed(interval=95)
        Rules(interval=0.95, rope=None)
        """
        if interval is not None and not (
            isinstance(interval, Real) and (0.5 <= interval <= 0.999 or 50 <= interval <= 99.9)
        ):
            raise InputError(
                f"The interval must hold 50 to 99.9 per cent of the posterior, not {interval!r}."
            )
        if rope is not None and not (isinstance(rope, Real) and isfinite(rope) and rope > 0):
            raise InputError(f"The ROPE is given as its half-width, a number above zero, not as {rope!r}.")
        mass = self.interval if interval is None else round(interval / 100 if interval > 1 else interval, 6)
        return type(self)(float(mass), self.rope if rope is None else float(rope))

    def rope_of(self, parameter: Parameter) -> float:
        return parameter.rope if self.rope is None else self.rope


USUAL = Rules()


class Decision(NamedTuple):
    """`sign` is 1 or -1 where the interval excludes zero, and otherwise 0."""

    strength: str
    sign: int


def decide(
    row: Any, rope: float | tuple[float, float], *, interval: float = INTERVAL, odds_ratio: bool = False
) -> Decision:
    """Judge one row of `estimate`, which had this ROPE (in log-odds, for an odds ratio) and this interval.

    An effect is clear if its interval lies outside the ROPE, and negligible if the ROPE holds as much of the
    posterior as the interval does. Otherwise it is tentative if the interval excludes zero, and uncertain if not.

    Examples
    --------
    >>> decide({"lower": 1.09, "upper": 1.39, "pr_rope": 0.34}, 0.18, odds_ratio=True)
    Decision(strength='tentative', sign=1)
    """
    low, high = bounds(rope)
    lower, upper = np.log([row["lower"], row["upper"]]) if odds_ratio else (row["lower"], row["upper"])
    sign = int(lower > 0) - int(upper < 0)
    if lower > high or upper < low:
        return Decision(CLEAR, sign)
    return Decision(NEGLIGIBLE if row["pr_rope"] >= interval else TENTATIVE if sign else UNCERTAIN, sign)


def disagree(first: Decision, second: Decision) -> bool:
    """Whether one effect, on the scales of two theories, would be reported differently."""
    for one, other in ((first, second), (second, first)):
        if one.strength in (CLEAR, TENTATIVE) and other.sign != one.sign:
            return True
    return {first.strength, second.strength} == {CLEAR, NEGLIGIBLE}
