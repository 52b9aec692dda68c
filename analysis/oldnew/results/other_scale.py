"""What a fit to old/new answers says on the other theory's scale.

Such answers cannot tell a shift of bias from one of memory without a model. But any model's posterior of the hit
and false-alarm rates gives both the log-odds of detection and d'.
"""

from itertools import product
from math import prod

import numpy as np
from scipy.special import logit, ndtr, ndtri

from oldnew.models.family import LOG_ODDS, Z_UNITS, Link
from oldnew.models.multinomial import cell_probabilities
from oldnew.models.parameters import Parameters, covariance, overall_moments, square_root
from oldnew.models.structure import Structure
from oldnew.results.cells import change_in_weights, mean_weights

# Keeps a rate at floor or ceiling finite on either scale.
EXTREME = 1e-4
FEWEST_PAIRS = 16
MOST_RATES = 2_000_000


def other_link(structure: Structure) -> Link:
    return Z_UNITS if structure.model.scale.link.probability else LOG_ODDS


def on_other_scale(
    structure: Structure, posterior: Parameters, along: tuple[str, ...] = (), *, by_subgroup: bool = False
) -> np.ndarray:
    """Memory as (chain, draw, group, cell), or its change `along` predictors as `change_in_weights` takes them.

    It comes from the rates' z-scores, averaged over the people of each draw's population.
    """
    people = _standard_people(len(structure.weights))
    n_rates = mean_weights(posterior, by_subgroup=by_subgroup).size * people.shape[1]
    given = {name: values[:, :: 1 + n_rates // MOST_RATES] for name, values in posterior.items()}
    spread = covariance(given) if by_subgroup else overall_moments(given)[1]
    deviations = (square_root(spread) @ people)[..., None, :, :]

    def memory_at(steps: dict[str, float]) -> np.ndarray:
        means = mean_weights(given, by_subgroup=by_subgroup)
        for name in steps.keys() - set(structure.trial_slopes):
            means = means + steps[name] * change_in_weights(structure, given, name)
        rates = cell_probabilities(structure, means[..., None] + deviations, slopes=steps)[..., 1]
        return _memory(structure, ndtri(rates.clip(EXTREME, 1 - EXTREME)).mean(axis=-2))

    corners = product((0.5, -0.5), repeat=len(along))
    changes = [prod(np.sign(steps)) * memory_at(dict(zip(along, steps, strict=True))) for steps in corners]
    return np.sum(changes, axis=0)


def _standard_people(size: int) -> np.ndarray:
    """A few, as (weight, person), whose first three moments are exactly those of the standard normal."""
    drawn = np.random.default_rng(0).normal(size=(size, max(size, FEWEST_PAIRS)))
    half = np.linalg.solve(np.linalg.cholesky(drawn @ drawn.T / drawn.shape[1]), drawn)
    return np.hstack([half, -half])


def _memory(structure: Structure, z: np.ndarray) -> np.ndarray:
    """From the z-scores of the rates of "old" answers in all cells."""
    pools = structure.design.n_pools
    old, new = z[..., :-pools].reshape(*z.shape[:-1], pools, -1), z[..., -pools:, None]
    if other_link(structure) is Z_UNITS:
        return (old - new).reshape(*z.shape[:-1], -1)
    guess = ndtr(new) / (1 - ndtr(old).mean(axis=-1, keepdims=True) + ndtr(new))
    return logit(((ndtr(old) - guess) / (1 - guess)).clip(EXTREME, 1 - EXTREME)).reshape(*z.shape[:-1], -1)
