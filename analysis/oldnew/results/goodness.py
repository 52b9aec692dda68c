"""Posterior predictive tests of fit (Klauer, 2010): T1 for the mean counts, and T2 for their covariances."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from oldnew.data.counts import SCALE, Counts
from oldnew.inference.fit import Fit
from oldnew.inference.prediction import Predicted, posterior_predictive

# A smaller share of replications that miss as widely as the data is taken as a misfit.
ACCEPTABLE = 0.05
MOST_SAMPLES = 500


@dataclass(frozen=True, eq=False)
class Goodness:
    """How well a model reproduces the answers.

    Parameters
    ----------
    tests
        For ``T1`` and ``T2``: the mean `observed` and `predicted` discrepancy, and `p`, the share of draws at which
        replicated answers miss the expected ones by at least as much as the data do.
    categories
        For each scale, cell and `answer`: the mean count `observed` and `expected`, and the `excess_t1` and
        `excess_t2` of its part in each discrepancy over the replications'.
    """

    tests: pd.DataFrame
    categories: pd.DataFrame

    @property
    def acceptable(self) -> bool:
        return bool((self.tests["p"] >= ACCEPTABLE).all())


def goodness_of_fit(fit: Fit, *, seed: int = 1) -> Goodness:
    """For the same participants and items."""
    predicted = posterior_predictive(fit, seed=seed)
    every = slice(None, None, 1 + (len(predicted.answers) - 1) // MOST_SAMPLES)
    parts = list(
        _by_scale(
            fit.counts, Predicted(predicted.answers[every], predicted.expected[every]), fit.task.included
        )
    )
    totals = sum(terms.sum(axis=-1) for _, terms in parts)  # (test, data or replication, sample)
    tests = pd.DataFrame(np.mean(totals, axis=-1), ["T1", "T2"], ["observed", "predicted"]).rename_axis(
        "test"
    )
    categories = pd.concat([table for table, _ in parts], ignore_index=True)
    return Goodness(tests.assign(p=np.mean(np.diff(totals, axis=1)[:, 0] >= 0, axis=-1)), categories)


def _by_scale(
    counts: Counts, predicted: Predicted, included: np.ndarray
) -> Iterator[tuple[pd.DataFrame, np.ndarray]]:
    design = counts.design
    trees = {tree.status: tree.answers for tree in design.trees}
    for scale in design.scales or (0,):
        members = included & ((counts.participants[SCALE] == scale).to_numpy() if scale else True)
        table = design.cells.assign(
            answer=[trees[status][: scale or None] for status in design.cells["status"]]
        )
        table = table.explode("answer")
        cell, answer = table.index.to_numpy(), table.groupby(level=0).cumcount().to_numpy()
        observed, replicated, expected = (
            values[..., members, :, :][..., cell, answer] for values in (counts.answers, *predicted)
        )
        trials = counts.n_trials[members][:, cell].clip(1)
        mean = expected.mean(axis=1)
        noise = mean[..., None] * np.eye(len(cell)) - (cell[:, None] == cell) * (
            (expected / trials).mT @ expected
        ) / len(trials)
        spread = _covariance(expected) + noise * (1 - 1 / len(trials))
        sd = np.sqrt(np.diagonal(spread, axis1=1, axis2=2).clip(1e-9))
        terms = np.array(
            [
                [(each.mean(axis=-2) - mean) ** 2 / mean.clip(1e-9) for each in (observed, replicated)],
                [
                    ((_covariance(each) - spread) ** 2 / sd[:, None]).sum(-1) / sd
                    for each in (observed, replicated)
                ],
            ]
        )
        excess = (terms[:, 0] - terms[:, 1]).mean(axis=1)
        numbers = {"observed": observed.mean(axis=0), "expected": mean.mean(axis=0)}
        yield table.assign(scale=scale, **numbers, excess_t1=excess[0], excess_t2=excess[1]), terms


def _covariance(counts: np.ndarray) -> np.ndarray:
    """Over participants, from (..., participant, category)."""
    centred = counts - counts.mean(axis=-2, keepdims=True)
    return centred.mT @ centred / counts.shape[-2]
