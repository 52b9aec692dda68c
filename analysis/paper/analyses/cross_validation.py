"""Which model best predicts participants whom it has not seen: cross-validation, and its one-fit shortcut."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats
from scipy.special import gammaln, logsumexp, xlog1py, xlogy
from sklearn.model_selection import StratifiedKFold

from oldnew.data.counts import Counts
from oldnew.errors import InputError
from oldnew.inference.fit import Fit
from oldnew.inference.task import Sampling, Task
from oldnew.models.layout import lay_out
from oldnew.models.model import Model
from oldnew.models.simulation import chance_of_old, draw_weights
from oldnew.results.scores import difference, held_out_scores, leave_one_out

METHODS = {
    "cells": "cross-validation, cell by cell",
    "participants": "cross-validation, whole participants",
    "psis": "leave one participant out (PSIS)",
}
# New participants drawn in the place of each held-out one.
NEW_DRAWS = 4000
BATCHES = 10


def fold_tasks(model: Model, counts: Counts, *, n_folds: int = 5, seed: int = 1) -> list[Task]:
    """One fit for each fold of participants, stratified by study and group. The folds depend on the seed alone.

    Scores average over many participants, so the folds need far fewer draws than a fit that is reported.
    """
    if not 2 <= n_folds <= len(counts):
        raise InputError(
            f"{len(counts)} participants can be split into 2 to {len(counts)} folds, not {n_folds}."
        )
    strata = counts.participants.groupby(["study", "group"]).ngroup().to_numpy()
    if np.bincount(strata).max() < n_folds:
        strata = np.zeros_like(strata)
    with warnings.catch_warnings():
        # A stratum with fewer members than folds is simply missing from some.
        warnings.filterwarnings("ignore", "The least populated class")
        splits = list(StratifiedKFold(n_folds, shuffle=True, random_state=seed % 2**32).split(strata, strata))
    sampling = replace(Sampling.replicate(seed=seed), max_draws=6000)
    return [
        Task(model, counts, sampling, held_out=tuple(counts.participants.index[out])) for _, out in splits
    ]


def participant_scores(fit: Fit, folds: Sequence[Fit], *, seed: int = 1) -> pd.DataFrame:
    """Each participant's log predictive density by each of the `METHODS`, and the `pareto_k` of PSIS.

    `folds` are the fits of `fold_tasks`.
    """
    scores = leave_one_out(fit).rename(columns={"elpd": "psis"})
    rng = np.random.default_rng(seed)
    scores["participants"] = pd.concat([held_out_scores(fold) for fold in folds])
    cells = pd.concat([held_out_cell_scores(fold, rng) for fold in folds])
    scores["cells"], scores["cells_mcse"] = cells.drop(columns="mcse").sum(axis=1), cells["mcse"]
    return scores


def held_out_cell_scores(fit: Fit, rng: np.random.Generator) -> pd.DataFrame:
    """The log probability of each count of each held-out participant, knowing none of their other counts.

    The last column, `mcse`, is the Monte Carlo error of a row's sum.
    """
    counts, out = fit.counts, np.flatnonzero(~fit.task.included)
    data = lay_out(counts, fit.task.covariates)
    pooled = {name: values.reshape(-1, *values.shape[2:]) for name, values in fit.parameters().items()}
    draws = np.linspace(0, len(pooled["mean"]) - 1, 200).astype(int)
    parameters = {name: values[draws] for name, values in pooled.items()}
    rows = []
    for person in out:
        copies = np.full(NEW_DRAWS // len(draws), person)
        alike = {name: values[..., copies] for name, values in data.items() if not name.startswith("knot_")}
        chance = chance_of_old(
            fit.model.definition, counts.design, draw_weights(parameters, alike, counts.design, rng)
        )
        batches = chance.reshape(BATCHES, -1, chance.shape[-1]).swapaxes(0, 1)
        by_batch = cell_scores(counts.n_old[person], counts.n_trials[person], batches)
        scores = logsumexp(by_batch, axis=0) - np.log(BATCHES)
        rows.append([*scores, stats.sem(np.exp(by_batch - scores).sum(axis=1))])
    return pd.DataFrame(rows, counts.participants.index[out], [*counts.design.cells.index, "mcse"])


def cell_scores(
    n_old: NDArray[np.int64], n_trials: NDArray[np.int64], chance: NDArray[np.float64]
) -> np.ndarray:
    """The log of each count's binomial probability, averaged over the first axis of `chance`."""
    ways = gammaln(n_trials + 1) - gammaln(n_old + 1) - gammaln(n_trials - n_old + 1)
    terms = xlogy(n_old, chance) + xlog1py(n_trials - n_old, -chance)
    return ways + logsumexp(terms, axis=0) - np.log(len(chance))


def elpd_table(scores: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Each `model`'s `elpd` by each `method`, from its `participant_scores`."""
    rows = [
        (method, model, table[method].sum(skipna=False))
        for method in METHODS
        for model, table in scores.items()
    ]
    return pd.DataFrame(rows, columns=["method", "model", "elpd"])


def difference_table(scores: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The `first` model less the `second`, for each pair and method, with its `se` over participants and `z`."""
    rows = [
        (method, first, second, *(gain := difference(scores[first][method], scores[second][method])), gain.z)
        for method in METHODS
        for first, second in combinations(scores, 2)
    ]
    return pd.DataFrame(rows, columns=["method", "first", "second", "difference", "se", "z"])
