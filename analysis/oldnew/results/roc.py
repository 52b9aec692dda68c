"""Receiver operating characteristics of ratings: the data's, and what a fit predicts for the same people."""

import numpy as np
import pandas as pd

from oldnew.data.counts import SCALE, Counts
from oldnew.errors import InputError
from oldnew.inference.fit import Fit
from oldnew.inference.prediction import posterior_predictive
from oldnew.results.estimates import INTERVAL
from oldnew.results.predictive import compare_with_data


def new_cell_of(counts: Counts) -> np.ndarray:
    """For each cell of old items, the position of the cell of its new items."""
    n_old, pools = (counts.design.cells["status"] == "old").sum(), counts.design.n_pools
    return n_old + np.arange(n_old) // (n_old // pools)


def area_under_roc(counts: Counts) -> np.ndarray:
    """(participant, cell of old items): the chance that an old item is rated above a new one, ties counting half."""
    shares, new = _shares(counts, counts.answers), new_cell_of(counts)
    return (shares[:, : len(new)] * (shares[:, new].cumsum(axis=-1) - shares[:, new] / 2)).sum(axis=-1)


def roc_points(fit: Fit, *, seed: int = 1, interval: float = INTERVAL) -> pd.DataFrame:
    """For each `scale`, `group`, cell of old items and `rating`: the mean share of answers that high or higher.

    `hits` and `false_alarms` are the data's. Each also has the `_mean`, `_lower` and `_upper` of its predictions.
    """
    counts, design = fit.counts, fit.counts.design
    if design.kind != "ratings":
        raise InputError("An ROC takes a model of ratings, such as uvsd.")
    answers = np.concatenate([counts.answers[None], posterior_predictive(fit, seed=seed).answers])
    at_least = _shares(counts, answers)[..., ::-1].cumsum(axis=-1)[..., ::-1]
    new, tables = new_cell_of(counts), []
    old_cells = design.cells[: len(new)].drop(columns="status")
    people = pd.DataFrame({"scale": counts.participants[SCALE], "group": counts.group})[fit.task.included]
    for (scale, group), members in people.groupby(["scale", "group"], sort=False):
        own = at_least[:, counts.participants.index.get_indexer(members.index), :, 1:scale]
        answered = np.isfinite(own).sum(axis=1)
        means = np.nansum(own, axis=1) / np.where(answered, answered, np.nan)
        table = old_cells.assign(scale=scale, group=group, n=len(members))
        table = table.merge(pd.DataFrame({"rating": range(2, scale + 1)}), how="cross")
        for name, cells in (("hits", slice(len(new))), ("false_alarms", new)):
            compared = compare_with_data(means[:, cells].reshape(len(means), -1), interval)
            table[name] = compared["observed"]
            table = table.join(compared[["mean", "lower", "upper"]].add_prefix(f"{name}_"))
        tables.append(table.dropna())
    return pd.concat(tables, ignore_index=True)


def _shares(counts: Counts, answers: np.ndarray) -> np.ndarray:
    return answers / np.where(counts.n_trials > 0, counts.n_trials, np.nan)[..., None]
