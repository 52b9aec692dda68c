"""Participants and their answers, drawn from given parameters."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oldnew.data.counts import Counts
from oldnew.data.design import Design
from oldnew.models.layout import Arrays, lay_out
from oldnew.models.likelihoods import Likelihood
from oldnew.models.parameters import Parameters, covariance, expected_weights, pick
from oldnew.models.response import response


def draw_weights(
    parameters: Parameters, data: Arrays, design: Design, rng: np.random.Generator
) -> NDArray[np.float64]:
    """New participants' weights, study and category effects included, as (..., weight, participant)."""
    means = pick(expected_weights(parameters, data, design), parameters["share"][..., None], rng)
    # Unlike a Cholesky factor, this root exists where an SD is zero.
    values, vectors = np.linalg.eigh(covariance(parameters))
    root = vectors * np.sqrt(values.clip(0))[..., None, :] @ vectors.mT
    return means + root @ rng.normal(size=means.shape)


def chance_of_old(
    likelihood: Likelihood, design: Design, weights: NDArray[np.float64]
) -> NDArray[np.float64]:
    """From weights as (..., weight, participant) to probabilities as (..., participant, cell)."""
    rows = weights.mT.astype(float)
    chances = response(likelihood, design).probabilities(rows.reshape(-1, design.n_cells).T)
    return np.asarray(chances).T.reshape(rows.shape)


def draw_answers(
    likelihood: Likelihood, like: Counts, weights: NDArray[np.float64], rng: np.random.Generator
) -> Counts:
    """The participants and trials of `like`, with answers that follow from these weights."""
    return replace(like, n_old=rng.binomial(like.n_trials, chance_of_old(likelihood, like.design, weights)))


def simulate_counts(
    likelihood: Likelihood,
    parameters: Parameters,
    like: Counts,
    rng: np.random.Generator,
    covariates: pd.DataFrame | None = None,
) -> Counts:
    """New participants in the places of those in `like`."""
    weights = draw_weights(parameters, lay_out(like, covariates), like.design, rng)
    return draw_answers(likelihood, like, weights, rng)
