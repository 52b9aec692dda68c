"""Answers that the prior or the posterior predicts for the participants and trials of a data set."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oldnew.data.counts import Counts
from oldnew.inference.fit import Fit
from oldnew.inference.task import Task
from oldnew.models.importing import quietly
from oldnew.models.layout import Layout
from oldnew.models.multinomial import row_probabilities
from oldnew.models.parameters import DIMENSIONS, Parameters
from oldnew.models.simulation import draw_weights, simulate_counts, with_items

# So many rows of answers are predicted at a time, and at most so many in all.
BATCH, MOST_ROWS = 200_000, 10_000_000


class Predicted(NamedTuple):
    """Counts of each answer as (sample, participant, cell, answer): simulated, and to be expected."""

    answers: NDArray[np.int64]
    expected: NDArray[np.float64]


def prior_parameters(task: Task, *, draws: int, seed: int) -> Parameters:
    """The population's parameters drawn from their priors, as (draw, ...) arrays."""
    # Only this function needs PyMC, which takes seconds to load.
    with quietly():
        import pymc as pm
        from pytensor.compile.mode import Mode

        from oldnew.models.graphs.textbook import build_textbook

    built = build_textbook(task.layout())
    names = [name for name in DIMENSIONS if name in built.named_vars]
    values = pm.draw([built[name] for name in names], max(draws, 2), random_seed=seed, mode=Mode("py", None))
    return {name: value[:draws] for name, value in zip(names, values, strict=True)}


def prior_predictive(task: Task, *, draws: int = 500, seed: int = 1) -> Predicted:
    rng, layout = np.random.default_rng(seed), task.layout()
    parameters = with_items(prior_parameters(task, draws=draws, seed=seed), layout, rng)
    return _predict(layout, task.counts, draw_weights(parameters, layout, rng), parameters, rng)


def posterior_predictive(fit: Fit, *, new_participants: bool = False, seed: int = 1) -> Predicted:
    """One sample for each draw of `fit.participants`, or for an even selection where the rows are very many."""
    rng, (parameters, weights) = np.random.default_rng(seed), fit.kept()
    every = 1 + weights.shape[0] * weights.shape[1] * len(fit.counts.rows) // MOST_ROWS
    parameters = {name: values.reshape(-1, *values.shape[2:])[::every] for name, values in parameters.items()}
    weights = weights.reshape(-1, *weights.shape[2:])[::every]
    if new_participants:
        weights = draw_weights(parameters, fit.layout, rng)
    return _predict(fit.layout, fit.counts, weights, parameters, rng)


def _predict(
    layout: Layout,
    counts: Counts,
    weights: NDArray[np.float64],
    parameters: Parameters,
    rng: np.random.Generator,
) -> Predicted:
    trials, size, parts = counts.n.sum(axis=1), max(1, BATCH // len(counts.rows)), []
    for batch in (slice(start, start + size) for start in range(0, len(weights), size)):
        chances = row_probabilities(
            layout, weights[batch], {name: each[batch] for name, each in parameters.items()}
        )
        parts.append(
            (counts.by_cell(rng.multinomial(trials, chances)), counts.by_cell(trials[:, None] * chances))
        )
    return Predicted(*map(np.concatenate, zip(*parts, strict=True)))


def posterior_means(fit: Fit) -> Parameters:
    return {name: values.mean(axis=(0, 1)) for name, values in fit.parameters().items()}


def replicate_counts(fit: Fit, rng: np.random.Generator) -> Counts:
    """A new data set like the fitted one: new participants and items, under one draw from the posterior."""
    chain, draw = rng.integers([fit.diagnostics.chains, fit.diagnostics.draws])
    parameters = {name: values[chain] for name, values in fit.parameters(draw).items()}
    return simulate_counts(fit.layout, fit.counts, parameters, rng)
