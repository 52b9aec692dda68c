"""Predictive checks: what a model says the data should look like, beside what they do look like."""

from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oldnew.data.counts import Counts
from oldnew.data.design import Design
from oldnew.errors import InputError
from oldnew.inference.fit import Fit
from oldnew.inference.prediction import Predicted, posterior_predictive
from oldnew.results.cells import EVERYONE
from oldnew.results.estimates import INTERVAL, tails

Statistic = Literal["mean", "sd"]


def posterior_checks(
    fit: Fit, *, by: str | pd.Series | None = None, seed: int = 1, interval: float = INTERVAL
) -> pd.DataFrame:
    """`predictive_check` of the mean rates for the same participants, and of their SDs for new ones.

    Where the model has a weight for each cell, the means can hardly fail. The SDs can: new participants have
    only what the population gives them.
    """
    same, new = (posterior_predictive(fit, new_participants=new, seed=seed) for new in (False, True))
    tables = (
        predictive_check(fit.counts, same, by=by, interval=interval),
        predictive_check(fit.counts, new, by=by, statistic="sd", interval=interval),
    )
    return pd.concat(tables, ignore_index=True)


def predictive_check(
    counts: Counts,
    predicted: Predicted,
    *,
    by: str | pd.Series | None = None,
    statistic: Statistic = "mean",
    interval: float = INTERVAL,
) -> pd.DataFrame:
    """The mean or the SD of participants' rates, observed and predicted: of "old" answers, or of a tree's categories.

    Parameters
    ----------
    by
        ``"study"``, ``"group"``, or any label for each participant. Everyone together comes first, with an
        empty `label`.

    Returns
    -------
    DataFrame
        A row for each label, cell and `answer`; for old and new items, also two that are `pooled`: all hits, and
        all false alarms. The other columns are those of `compare_with_data`.
    """
    (measures, rates), tables = _rates(counts, predicted), []
    for label, members in _members(counts, by).items():
        enough = np.isfinite(rates[0, members]).sum(axis=0) > (statistic == "sd")
        summary = _summarise(rates[:, members][..., enough], statistic)
        described = measures[enough].reset_index(drop=True).join(compare_with_data(summary, interval))
        tables.append(described.assign(statistic=statistic, label=label))
    table = pd.concat(tables, ignore_index=True)
    return table[["statistic", "label", *table.columns.drop(["statistic", "label"])]]


def overall_rates(counts: Counts, predicted: Predicted) -> pd.DataFrame:
    """The mean and SD of participants' hit and false-alarm rates: the observed first, then each sample's."""
    rates = _rates(counts, predicted)[1][..., :2]
    columns = np.hstack([_summarise(rates, "mean"), _summarise(rates, "sd")])
    table = pd.DataFrame(columns, columns=["hits", "false_alarms", "hits_sd", "false_alarms_sd"])
    return table.assign(observed=table.index == 0)


def coupling_check(counts: Counts, predicted: Predicted, interval: float = INTERVAL) -> pd.Series:
    """The same comparison for the correlation of participants' hit and false-alarm rates.

    Where memory and bias are held independent, no parameter is free to fit this correlation.
    """
    rates = _rates(counts, predicted)[1][..., :2]
    rates = rates[:, np.isfinite(rates[0]).all(axis=1)]
    hits, false_alarms = np.moveaxis(rates - rates.mean(axis=1, keepdims=True), -1, 0)
    spread = np.sqrt((hits**2).sum(axis=1) * (false_alarms**2).sum(axis=1))
    correlation = (hits * false_alarms).sum(axis=1) / np.where(spread > 0, spread, np.inf)
    return compare_with_data(correlation[:, None], interval).iloc[0]


def compare_with_data(values: NDArray[np.float64], interval: float = INTERVAL) -> pd.DataFrame:
    """From (sample, measure) with the data as the first sample, to a row for each measure.

    `mean`, `lower` and `upper` describe the predictions, `p` is the share of them above the `observed` value
    (ties count half), and `outside` says whether that value misses their central interval.
    """
    # Rounding lets equal rates tie, whatever the order in which they were summed.
    observed, predicted = values[0].round(12), values[1:].round(12)
    lower, upper = np.quantile(predicted, tails(interval), axis=0)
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


def each_answer(design: Design, scale: int = 0) -> tuple[pd.DataFrame, NDArray[np.intp], NDArray[np.intp]]:
    """A row for each cell and `answer`, on a rating scale of this length if any, and the positions of both."""
    answers = {tree.status: tree.answers[: scale or None] for tree in design.trees}
    table = design.cells.assign(answer=[answers[status] for status in design.cells["status"]])
    table = table.explode("answer")
    return table, table.index.to_numpy(), table.groupby(level=0).cumcount().to_numpy()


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
        labels = counts.participants["study"] if by == "study" else counts.group
        names = counts.studies if by == "study" else counts.design.groups
        levels = {f"study {name}" if by == "study" else name: name for name in names if len(names) > 1}
    else:
        raise InputError(f"Cannot check by {by!r}. Give 'study', 'group', or a label for each participant.")
    return members | {name: (labels == level).to_numpy() for name, level in levels.items()}


def _rates(counts: Counts, predicted: Predicted) -> tuple[pd.DataFrame, NDArray[np.float64]]:
    """The measures, and (sample, participant, measure) with the data as the first sample. NaN without trials."""
    answers = np.concatenate([counts.answers[None], predicted.answers])
    cells = counts.design.cells.assign(pooled=False)
    if counts.design.kind == "categories":
        measures, cell, answer = each_answer(counts.design)
        measures = measures.assign(pooled=False)
        given, trials = answers[..., cell, answer], counts.n_trials[:, cell]
    else:
        old = (cells["status"] == "old").to_numpy()
        pooling = np.column_stack([old, ~old, np.eye(len(old))])
        pooled = pd.DataFrame(dict.fromkeys(cells, "") | {"status": ["old", "new"], "pooled": True})
        measures = pd.concat([pooled, cells]).assign(answer="old")
        given = (answers * counts.means_old[:, None]).sum(axis=-1) @ pooling
        trials = counts.n_trials @ pooling
    return measures.reset_index(drop=True), given / np.where(trials > 0, trials, np.nan)


def _summarise(rates: NDArray[np.float64], statistic: Statistic) -> NDArray[np.float64]:
    return np.nanmean(rates, axis=1) if statistic == "mean" else np.nanstd(rates, axis=1, ddof=1)
