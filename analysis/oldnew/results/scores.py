"""How well a model predicts participants whom it has not seen."""

import warnings
from math import log10
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import logsumexp

from oldnew.inference.fit import Fit
from oldnew.models.importing import quietly

# A difference between two models is clear beyond so many standard errors.
STANDARD_ERRORS = 2


class Difference(NamedTuple):
    """One model's expected log predictive density less another's, with its standard error."""

    elpd: float
    se: float

    @property
    def z(self) -> float:
        return self.elpd / self.se


def pareto_limit(draws: int) -> float:
    """The highest Pareto k at which importance sampling from so many draws is reliable (Vehtari et al., 2024).

    Examples
    --------
    >>> round(pareto_limit(160), 2), pareto_limit(4000)
    (0.55, 0.7)
    """
    return min(1 - 1 / log10(draws), 0.7)


def smooth_weights(log_ratios: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pareto-smoothed log weights along the last axis, and their Pareto k."""
    # It takes over a second to load, and only comparisons need it.
    with quietly():
        import arviz as az

    # ArviZ overflows harmlessly while fitting a very light tail.
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        return az.psislw(log_ratios)


def leave_one_out(fit: Fit) -> pd.DataFrame:
    """Each participant's `elpd` had they been left out, by Pareto-smoothed importance sampling.

    With it come its `pareto_k`, the `limit` for that, and whether the score is `unreliable`.
    """
    scores = fit.scores.stack(sample=("chain", "draw")).to_numpy()[fit.task.included]
    log_weights, pareto_k = smooth_weights(-scores)
    limit = pareto_limit(scores.shape[1])
    # A k that could not be estimated counts as too high.
    checks = {"pareto_k": pareto_k, "limit": limit, "unreliable": ~(pareto_k <= limit)}
    columns = {"elpd": logsumexp(log_weights + scores, axis=1)} | checks
    return pd.DataFrame(columns, fit.counts.participants.index[fit.task.included])


def held_out_scores(fit: Fit) -> pd.Series:
    """The log predictive density of each participant who was held out of this fit."""
    scores = fit.scores.stack(sample=("chain", "draw")).to_numpy()[~fit.task.included]
    elpd = logsumexp(scores, axis=1) - np.log(scores.shape[1])
    return pd.Series(elpd, fit.counts.participants.index[~fit.task.included], name="elpd")


def difference(first: pd.Series, second: pd.Series) -> Difference:
    """From the two models' scores for the same participants or cells."""
    gains = first - second
    return Difference(float(gains.sum(skipna=False)), float(gains.std() * np.sqrt(len(gains))))
