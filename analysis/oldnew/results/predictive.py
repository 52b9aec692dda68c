"""Predictive checks: what a model says the data should look like, beside what they do look like."""

from typing import Literal

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from oldnew.data.counts import Counts
from oldnew.errors import InputError
from oldnew.inference.fit import Fit
from oldnew.inference.prediction import posterior_predictive
from oldnew.results.estimates import TAILS

EVERYONE = ""
Statistic = Literal["mean", "sd"]


def posterior_checks(fit: Fit, *, by: str | pd.Series | None = None, seed: int = 1) -> pd.DataFrame:
    """`predictive_check` of the mean rates for the same participants, and of their SDs for new ones.

    The model has a weight for each cell, so the means can hardly fail. The SDs can: new participants have
    only what the population gives them.
    """
    same, new = (posterior_predictive(fit, new_participants=new, seed=seed) for new in (False, True))
    tables = (
        predictive_check(fit.counts, same, by=by),
        predictive_check(fit.counts, new, by=by, statistic="sd"),
    )
    return pd.concat(tables, ignore_index=True)


def predictive_check(
    counts: Counts,
    predicted: xr.DataArray,
    *,
    by: str | pd.Series | None = None,
    statistic: Statistic = "mean",
) -> pd.DataFrame:
    """The mean or the SD of participants' rates of "old" answers, observed and predicted.

    Parameters
    ----------
    predicted
        Counts as (sample, participant, cell), from the prior or the posterior.
    by
        ``"study"``, ``"group"``, or any label for each participant. Everyone together comes first, with an
        empty `label`.

    Returns
    -------
    DataFrame
        A row for each label and cell, and two that are `pooled`: all hits, and all false alarms. `mean`,
        `lower` and `upper` describe the predictions, `p` is the share of them above the `observed` value (ties
        count half), and `outside` says whether that value misses their central 89%.
    """
    cells = counts.design.cells.assign(pooled=False)
    pooled = pd.DataFrame({"status": ["old", "new"], "phase": "", "condition": "", "pooled": True})
    measures = pd.concat([pooled, cells], ignore_index=True)
    rates = _rates(counts, predicted)
    tables = []
    for label, members in _members(counts, by).items():
        known = counts.n_trials[members] @ _pooling(counts) > 0
        enough = known.sum(axis=0) > (statistic == "sd")
        summary = _summarise(rates[:, members][..., enough], statistic)
        described = measures[enough].reset_index(drop=True).join(_compare(summary))
        tables.append(described.assign(statistic=statistic, label=label))
    table = pd.concat(tables, ignore_index=True)
    return table[["statistic", "label", *table.columns.drop(["statistic", "label"])]]


def overall_rates(counts: Counts, predicted: xr.DataArray) -> pd.DataFrame:
    """The mean and SD of participants' hit and false-alarm rates: the observed first, then each sample's."""
    rates = _rates(counts, predicted)[..., :2]
    columns = np.hstack([_summarise(rates, "mean"), _summarise(rates, "sd")])
    table = pd.DataFrame(columns, columns=["hits", "false_alarms", "hits_sd", "false_alarms_sd"])
    return table.assign(observed=table.index == 0)


def coupling_check(counts: Counts, predicted: xr.DataArray) -> pd.Series:
    """The same comparison for the correlation of participants' hit and false-alarm rates.

    Memory and bias are independent in every model, so no parameter is free to fit this correlation.
    """
    rates = _rates(counts, predicted)[..., :2]
    rates = rates[:, np.isfinite(rates[0]).all(axis=1)]
    hits, false_alarms = np.moveaxis(rates - rates.mean(axis=1, keepdims=True), -1, 0)
    spread = np.sqrt((hits**2).sum(axis=1) * (false_alarms**2).sum(axis=1))
    correlation = (hits * false_alarms).sum(axis=1) / np.where(spread > 0, spread, np.inf)
    return _compare(correlation[:, None]).iloc[0]


def _members(counts: Counts, by: str | pd.Series | None) -> dict[str, NDArray[np.bool_]]:
    members = {EVERYONE: np.ones(len(counts), bool)}
    if by is None:
        return members
    if isinstance(by, pd.Series):
        labels = by.reindex(counts.participants.index)
        levels = {str(level): level for level in labels.dropna().sort_values().unique()}
        if not levels:
            raise InputError("None of these labels is a participant's. Index them by participant.")
    elif by in ("study", "group"):
        labels = counts.participants[by]
        names = counts.studies if by == "study" else counts.groups
        levels = {f"study {name}" if by == "study" else name: name for name in names if len(names) > 1}
    else:
        raise InputError(f"Cannot check by {by!r}. Give 'study', 'group', or a label for each participant.")
    return members | {name: (labels == level).to_numpy() for name, level in levels.items()}


def _pooling(counts: Counts) -> NDArray[np.float64]:
    """From cells to measures: all old items, all new items, then each cell."""
    old = (counts.design.cells["status"] == "old").to_numpy()
    return np.column_stack([old, ~old, np.eye(len(old))])


def _rates(counts: Counts, predicted: xr.DataArray) -> NDArray[np.float64]:
    """(sample, participant, measure), with the observed data as the first sample. NaN without trials."""
    n_old, pooling = np.concatenate([counts.n_old[None], predicted.to_numpy()]), _pooling(counts)
    n_trials = counts.n_trials @ pooling
    return n_old @ pooling / np.where(n_trials > 0, n_trials, np.nan)


def _summarise(rates: NDArray[np.float64], statistic: Statistic) -> NDArray[np.float64]:
    return np.nanmean(rates, axis=1) if statistic == "mean" else np.nanstd(rates, axis=1, ddof=1)


def _compare(values: NDArray[np.float64]) -> pd.DataFrame:
    # Rounding lets equal rates tie, whatever the order in which they were summed.
    observed, predicted = values[0].round(12), values[1:].round(12)
    lower, upper = np.quantile(predicted, TAILS, axis=0)
    return pd.DataFrame(
        {
            "observed": observed,
            "mean": predicted.mean(axis=0),
            "lower": lower,
            "upper": upper,
            "p": (predicted > observed).mean(axis=0) + (predicted == observed).mean(axis=0) / 2,
            "outside": (observed < lower) | (observed > upper),
        }
    )
