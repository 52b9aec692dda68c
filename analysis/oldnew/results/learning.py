"""What the Rescorla-Wagner model predicts, beside what participants answered."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
import pandas as pd

from oldnew.models.learning import Missed, expectations, scored_answers
from oldnew.results.estimates import INTERVAL, tails


def trajectories(
    expectancy: pd.DataFrame, rates: pd.Series, *, missed: Missed = "omit", interval: float = INTERVAL
) -> pd.DataFrame:
    """The share of answers that expect the outcome, for each condition and `position` among its trials.

    Returns
    -------
    DataFrame
        The number of answers `n`; the `observed` and `predicted` shares; and the central `interval` of the shares
        that the model would produce at these rates (`lower`, `upper`).
    """
    return _compare(_answers(expectancy, rates, missed), ["condition", "position"], interval).reset_index()


def predictive_check(
    expectancy: pd.DataFrame,
    rates: pd.Series,
    *,
    missed: Missed = "omit",
    n_bins: int = 3,
    interval: float = INTERVAL,
) -> pd.DataFrame:
    """As `trajectories`, with each participant's trials of a condition cut into equal bins.

    `first` and `last` are the positions that a bin spans, and `gap` is observed minus predicted.

    Examples
    --------
    >>> trials = pd.DataFrame({"participant": "a", "trial": [1, 2], "condition": "CS+", "outcome": 1})
    >>> predictive_check(trials.assign(expected=1), pd.Series({"a": 0.5}), n_bins=1)["gap"].tolist()
    [0.375]
    """
    answers = _answers(expectancy, rates, missed)
    answers["bin"] = (answers["position"] - 1) * n_bins // answers["n_trials"] + 1
    span = answers.groupby(["condition", "bin"], observed=True)["position"].agg(first="min", last="max")
    check = span.join(_compare(answers, ["condition", "bin"], interval)).reset_index()
    return check.assign(gap=check["observed"] - check["predicted"])


def five_numbers(
    values: pd.Series, groups: pd.Series | None = None, *, order: Sequence[object] = ()
) -> pd.DataFrame:
    """n, min, q1, median, q3 and max of the values in each group; both are indexed by participant.

    Groups come in the given `order`, or else sorted. One in which nobody has a value is left out.

    Examples
    --------
    >>> five_numbers(pd.Series([1, 2, 3, 4, 5])).loc["all"].tolist()
    [5.0, 1.0, 2.0, 3.0, 4.0, 5.0]
    """
    labels = pd.Series("all", index=values.index) if groups is None else groups
    summary = values.groupby(labels, observed=True).describe().drop(columns=["mean", "std"])
    summary = summary.loc[[group for group in order if group in summary.index]] if order else summary
    names = ["n", "min", "q1", "median", "q3", "max"]
    return summary.set_axis(names, axis="columns").astype({"n": int}).rename_axis("group")


def _answers(expectancy: pd.DataFrame, rates: pd.Series, missed: Missed) -> pd.DataFrame:
    trials = scored_answers(expectancy, missed=missed)
    n_trials = trials.groupby(["participant", "condition"], observed=True)["position"].transform("max")
    return trials.assign(value=expectations(trials, rates), n_trials=n_trials).dropna(
        subset=["value", "expected"]
    )


def _compare(answers: pd.DataFrame, by: list[str], interval: float) -> pd.DataFrame:
    sets = answers.groupby(by, observed=True)
    table = sets.agg(n=("value", "size"), observed=("expected", "mean"), predicted=("value", "mean"))
    table[["lower", "upper"]] = np.array([_central_shares(values, interval) for _, values in sets["value"]])
    return table


def _central_shares(probabilities: pd.Series, interval: float) -> np.ndarray:
    """Exact quantiles of the share of successes among independent trials."""
    distribution = reduce(np.convolve, np.column_stack([1 - probabilities, probabilities]))
    return np.searchsorted(np.cumsum(distribution), tails(interval)) / len(probabilities)
