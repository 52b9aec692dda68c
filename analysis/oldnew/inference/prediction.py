"""Answers that the prior or the posterior predicts for the participants and trials of a data set."""

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from oldnew.data.counts import Counts
from oldnew.inference.fit import Fit
from oldnew.models.layout import lay_out, nuisance_shift
from oldnew.models.model import Model
from oldnew.models.parameters import DIMENSIONS, Parameters
from oldnew.models.simulation import chance_of_old, draw_weights, simulate_counts


def prior_parameters(
    model: Model, counts: Counts, *, draws: int, seed: int, covariates: pd.DataFrame | None = None
) -> Parameters:
    """The population's parameters drawn from their priors, as (draw, ...) arrays."""
    # Only this function needs PyMC, which takes seconds to load.
    import pymc as pm
    from pytensor.compile.mode import Mode

    from oldnew.models.textbook import build_textbook

    built = build_textbook(model, counts, covariates)
    names = [name for name in DIMENSIONS if name in built.named_vars]
    values = pm.draw([built[name] for name in names], max(draws, 2), random_seed=seed, mode=Mode("py", None))
    return {name: value[:draws] for name, value in zip(names, values, strict=True)}


def prior_predictive(
    model: Model, counts: Counts, *, draws: int = 500, seed: int = 1, covariates: pd.DataFrame | None = None
) -> xr.DataArray:
    """Counts of "old" answers as (sample, participant, cell)."""
    rng = np.random.default_rng(seed)
    parameters = prior_parameters(model, counts, draws=draws, seed=seed, covariates=covariates)
    weights = draw_weights(parameters, lay_out(counts, covariates), counts.design, rng)
    return _answers(model, counts, weights, rng)


def posterior_predictive(fit: Fit, *, new_participants: bool = False, seed: int = 1) -> xr.DataArray:
    """The same, with one sample for each draw of `fit.participants`, chain after chain."""
    rng = np.random.default_rng(seed)
    return _answers(fit.model, fit.counts, posterior_weights(fit, rng if new_participants else None), rng)


def posterior_weights(fit: Fit, new_from: np.random.Generator | None = None) -> NDArray[np.float64]:
    """(sample, weight, participant), study and category effects included. A generator draws new participants."""
    data, design = lay_out(fit.counts, fit.task.covariates), fit.counts.design
    parameters = fit.parameters(fit.participants["draw"].to_numpy())
    if new_from is None:
        weights = fit.participants["weights"].to_numpy().mT + nuisance_shift(parameters, data, design)
    else:
        weights = draw_weights(parameters, data, design, new_from)
    return weights.reshape(-1, *weights.shape[2:])


def _answers(
    model: Model, counts: Counts, weights: NDArray[np.float64], rng: np.random.Generator
) -> xr.DataArray:
    n_old = rng.binomial(counts.n_trials, chance_of_old(model.definition, counts.design, weights))
    coordinates = {"participant": list(counts.participants.index)}
    return xr.DataArray(n_old, dims=("sample", "participant", "cell"), coords=coordinates, name="n_old")


def posterior_means(fit: Fit) -> Parameters:
    return {name: values.mean(axis=(0, 1)) for name, values in fit.parameters().items()}


def replicate_counts(fit: Fit, rng: np.random.Generator) -> Counts:
    """A new data set like the fitted one: new participants, under one draw from the posterior."""
    chain, draw = rng.integers([fit.diagnostics.chains, fit.diagnostics.draws])
    parameters = {name: values[chain] for name, values in fit.parameters(draw).items()}
    return simulate_counts(fit.model.definition, parameters, fit.counts, rng, fit.task.covariates)
