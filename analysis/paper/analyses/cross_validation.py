"""The paper's five folds, and two ways to predict the participants whom a fit has not seen."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import logsumexp

from oldnew.data.counts import Counts
from oldnew.inference.fit import Fit
from oldnew.inference.task import Sampling, Task
from oldnew.models.layout import Layout
from oldnew.models.model import Model
from oldnew.models.multinomial import row_log_probabilities
from oldnew.models.parameters import covariance, expected_weights, nuisance_shift, square_root
from paper.edition import ROOT

N_FOLDS = 5
# So many draws of the population, and for each so many new people in the place of every held-out one.
POPULATIONS, NEWCOMERS = 100, 20

# As (draw, weight, held-out participant), with study and category effects.
Weights = NDArray[np.float64]


def authors_folds(counts: Counts) -> pd.Series:
    """Each participant's fold, by their position in their study. Any whom the authors did not have are dealt out."""
    study = counts.participants["study"]
    position = study.groupby(study).cumcount() + 1
    listed = pd.read_csv(ROOT / "data" / "folds.csv", dtype={"study": str}).set_index(["study", "position"])
    folds = listed["fold"].reindex(pd.MultiIndex.from_arrays([study, position])).set_axis(study.index)
    return folds.fillna(position % N_FOLDS + 1).astype(int)


def fold_tasks(model: Model, counts: Counts, *, seed: int) -> list[Task]:
    """One fit without each fold. A score averages over many participants, so short runs are enough."""
    folds = authors_folds(counts)
    sampling = replace(Sampling.replicate(seed=seed), max_draws=6000, kept_draws=1, scored_draws=0)
    return [Task(model, counts, sampling, held_out=tuple(out.index)) for _, out in folds.groupby(folds)]


def new_weights(fit: Fit, rng: np.random.Generator) -> Weights:
    """Each held-out participant is a new member of the population, drawn afresh many times."""
    draws = np.linspace(0, fit.diagnostics.draws - 1, POPULATIONS // fit.diagnostics.chains).astype(int)
    population = fit.parameters(draws)
    mean = expected_weights(population, fit.layout)[..., ~fit.task.included]
    noise = rng.normal(size=(*mean.shape[:2], NEWCOMERS, *mean.shape[-2:]))
    return (mean + square_root(covariance(population))[:, :, None] @ noise).reshape(-1, *mean.shape[-2:])


def borrowed_weights(fit: Fit) -> Weights:
    """The j-th held-out participant gets the weights that were fitted to the j-th training participant."""
    held_out = ~fit.task.included
    lenders = np.flatnonzero(fit.task.included)[: held_out.sum()]
    fitted = fit.participants["weights"].isel(participant=lenders)
    # The effects of study and category are still their own.
    own = nuisance_shift(fit.parameters(fitted["draw"].to_numpy()), fit.layout)[..., held_out]
    return (fitted.to_numpy().mT + own).reshape(-1, *own.shape[-2:])


def cell_scores(fit: Fit, weights: Weights) -> pd.Series:
    """The log of each held-out count's probability, averaged over these draws of the weights."""
    theirs = fit.counts.select(~fit.task.included)
    log_chances = row_log_probabilities(Layout.of(fit.structure, theirs), theirs, weights, {})
    cells = theirs.rows.assign(participant=theirs.participants.index[theirs.rows["participant"]])
    return pd.Series(logsumexp(log_chances, axis=0, b=1 / len(weights)), pd.MultiIndex.from_frame(cells))


def newcomer_scores(folds: Sequence[Fit], *, seed: int) -> pd.Series:
    """Each participant's sum of `cell_scores` under `new_weights`, from the fits of `fold_tasks`."""
    # Every model gets the same random numbers, so that their error cancels in a difference.
    rng = np.random.default_rng(seed)
    return pd.concat(cell_scores(fit, new_weights(fit, rng)) for fit in folds).groupby("participant").sum()
