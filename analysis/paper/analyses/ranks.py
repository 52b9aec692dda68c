"""Whether the ranks of simulation-based calibration are uniform.

The test is that of Säilynoja, Bürkner and Vehtari (2022): the ranks' distribution function must stay inside a
band of binomial quantiles, which is widened until it holds at all ranks at once. Its probabilities are exact.
"""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats
from scipy.optimize import brentq

from oldnew.errors import InputError

Array = NDArray[np.float64]

FALSE_ALARM_RATE = 0.05


@dataclass(frozen=True, eq=False)
class Uniformity:
    """The test of many quantities at once.

    Parameters
    ----------
    excess
        (quantity, rank): the share of simulations at or below each rank, less what uniform ranks would give.
    band
        The `lower` and `upper` limits of the excess, which all quantities together keep to 95 times in 100.
    p
        Each quantity's own p value, not adjusted for the others.
    """

    excess: pd.DataFrame
    band: pd.DataFrame
    p: pd.Series
    simulations: int

    @property
    def adjusted_p(self) -> pd.Series:
        """By Bonferroni's rule, which holds however the quantities depend on each other."""
        return (self.p * len(self.p)).clip(upper=1)

    @property
    def uniform(self) -> bool:
        return bool((self.adjusted_p > FALSE_ALARM_RATE).all())

    def power(self, *, bias: float = 0, width: float = 1) -> float:
        """The chance of catching one normal posterior that is off by `bias` SDs, or `width` times as wide."""
        ranks, grid = len(self.band) - 1, stats.norm.ppf((np.arange(2000) + 0.5) / 2000)
        below = stats.norm.cdf((grid - bias) / width)
        cumulative = stats.binom.cdf(np.arange(ranks + 1)[:, None], ranks, below).mean(axis=1)
        limits = self.band.add(self.band.index, axis=0) * self.simulations
        inside = _between(self.simulations, *limits.round().to_numpy().T)
        return 1 - _chance_inside(_steps(self.simulations, tuple(cumulative)), inside)


def judge_ranks(histograms: pd.DataFrame) -> Uniformity:
    """Test a table with a row for each quantity, and a column for each rank that counts how often it came up.

    Examples
    --------
    >>> judge_ranks(pd.DataFrame([[27, 22, 26, 25]])).uniform, judge_ranks(pd.DataFrame([[45, 25, 20, 10]])).uniform
    (True, False)
    """
    totals = histograms.sum(axis=1).unique()
    if len(totals) != 1 or totals[0] < 1:
        raise InputError("Every quantity needs the ranks of the same simulations, and of at least one.")
    n, cumulative = int(totals[0]), histograms.to_numpy().cumsum(axis=1)
    expected = np.arange(1, histograms.shape[1] + 1) / histograms.shape[1]
    steps, counts = _steps(n, tuple(expected)), np.arange(n + 1)
    # (rank, count): how far out in its nearer tail each count would lie.
    tails = np.minimum(
        stats.binom.cdf(counts, n, expected[:, None]), stats.binom.sf(counts - 1, n, expected[:, None])
    )

    @cache
    def chance_of_reaching(tail: float) -> float:
        # The margin keeps the two tails, which mirror each other, from differing by rounding.
        return 1 - _chance_inside(steps, tails > tail * (1 + 1e-9))

    p = pd.Series(map(chance_of_reaching, tails[np.arange(len(expected)), cumulative].min(axis=1)))
    level = FALSE_ALARM_RATE / len(histograms)
    edge = brentq(lambda log_tail: chance_of_reaching(np.exp(log_tail)) - level, -40, 0, xtol=1e-6)
    allowed = np.where(tails > np.exp(edge - 1e-5), counts / n - expected[:, None], np.nan)
    return Uniformity(
        excess=pd.DataFrame(cumulative / n - expected, histograms.index, expected),
        band=pd.DataFrame(
            {"lower": np.nanmin(allowed, axis=1), "upper": np.nanmax(allowed, axis=1)}, expected
        ),
        p=p.set_axis(histograms.index).clip(lower=0),
        simulations=n,
    )


def central_coverage(histograms: pd.DataFrame, *, trim: int) -> float:
    """How often the truth fell in the interval that leaves out so many ranks at each end."""
    counts = histograms.to_numpy()
    return float(counts[:, trim : counts.shape[1] - trim].sum() / counts.sum())


@lru_cache(maxsize=2)
def _steps(n: int, cumulative: tuple[float, ...]) -> Array:
    """(rank, count before, count after): each simulation not yet counted takes the next rank, or does not."""
    before, counts = np.array([0, *cumulative[:-1]]), np.arange(n + 1)
    chance = np.clip((cumulative - before) / np.maximum(1 - before, 1e-300), 0, 1)
    return stats.binom.pmf(counts - counts[:, None], n - counts[:, None], chance[:, None, None])


def _chance_inside(steps: Array, inside: NDArray[np.bool_]) -> float:
    chances = np.eye(1, inside.shape[1])[0]
    for step, allowed in zip(steps, inside, strict=True):
        chances = chances @ step * allowed
    return float(chances.sum())


def _between(n: int, lower: Array, upper: Array) -> NDArray[np.bool_]:
    counts = np.arange(n + 1)
    return (lower[:, None] <= counts) & (counts <= upper[:, None])
