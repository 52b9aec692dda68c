"""Posterior predictive tests of fit (Klauer, 2010): T1 for the mean counts, and T2 for their covariances."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from oldnew.data.counts import SCALE
from oldnew.inference.fit import Fit
from oldnew.inference.prediction import Predicted, posterior_predictive
from oldnew.results.predictive import each_answer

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
    predicted = Predicted(predicted.answers[every], predicted.expected[every])
    parts = [_on_scale(fit, predicted, scale) for scale in fit.counts.design.scales or (0,)]
    totals = np.sum([terms.sum(axis=-1) for _, terms in parts], axis=0)
    observed, replicated = totals[:, 0], totals[:, 1]
    columns = {"observed": observed, "predicted": replicated, "p": replicated >= observed}
    tests = pd.DataFrame({name: each.mean(axis=-1) for name, each in columns.items()}, ["T1", "T2"])
    return Goodness(tests.rename_axis("test"), pd.concat([table for table, _ in parts], ignore_index=True))


def _on_scale(fit: Fit, predicted: Predicted, scale: int) -> tuple[pd.DataFrame, np.ndarray]:
    """Its `categories`, and their parts of the discrepancies as (test, data or replication, sample, category)."""
    counts, (table, cell, answer) = fit.counts, each_answer(fit.counts.design, scale)
    members = fit.task.included & ((counts.participants[SCALE] == scale).to_numpy() if scale else True)
    observed, replicated, expected = (
        values[..., members, :, :][..., cell, answer] for values in (counts.answers, *predicted)
    )
    mean, spread = expected.mean(axis=1), _expected_covariance(expected, counts.n_trials[members], cell)
    sd = np.sqrt(np.diagonal(spread, axis1=1, axis2=2).clip(1e-9))
    t1 = [(each.mean(axis=-2) - mean) ** 2 / mean.clip(1e-9) for each in (observed, replicated)]
    t2 = [((_covariance(each) - spread) ** 2 / sd[:, None]).sum(-1) / sd for each in (observed, replicated)]
    terms = np.array([t1, t2])
    excess_t1, excess_t2 = (terms[:, 0] - terms[:, 1]).mean(axis=1)
    table = table.assign(scale=scale, observed=observed.mean(axis=0), expected=mean.mean(axis=0))
    return table.assign(excess_t1=excess_t1, excess_t2=excess_t2), terms


def _expected_covariance(expected: np.ndarray, n_trials: np.ndarray, cell: np.ndarray) -> np.ndarray:
    """That of the participants' expected counts, and what multinomial noise adds to it."""
    people, same_cell = len(n_trials), cell[:, None] == cell
    products = (expected / n_trials[:, cell].clip(1)).mT @ expected / people
    noise = expected.mean(axis=1)[..., None] * np.eye(len(cell)) - same_cell * products
    return _covariance(expected) + noise * (1 - 1 / people)


def _covariance(counts: np.ndarray) -> np.ndarray:
    """Over participants, from (..., participant, category)."""
    centred = counts - counts.mean(axis=-2, keepdims=True)
    return centred.mT @ centred / counts.shape[-2]
