"""What a fit to old/new answers says on the other theory's scale.

Such answers cannot tell a shift of bias from one of memory without a model. But any model's posterior of the hit
and false-alarm rates gives both the log-odds of detection and d'.
"""

import numpy as np
from scipy.special import logit, ndtr, ndtri

from oldnew.inference.fit import Fit
from oldnew.models.family import LOG_ODDS, Z_UNITS, Link
from oldnew.models.multinomial import cell_probabilities

# Keeps a rate at floor or ceiling finite on either scale.
EXTREME = 1e-4
MOST_VALUES = 4_000_000


def other_link(fit: Fit) -> Link:
    return Z_UNITS if fit.model.scale.link.probability else LOG_ODDS


def on_other_scale(fit: Fit, *, by_subgroup: bool = False) -> dict[str, np.ndarray]:
    """Memory as (chain, draw, group, cell) under "", and under each slope of the person its change per SD.

    The rates are averaged over participants as z-scores. Weighting them afresh at each draw (the Bayesian
    bootstrap) makes that an estimate for the population, and not for these people alone.
    """
    rng, structure, included = np.random.default_rng(0), fit.structure, fit.task.included
    weights = fit.participants["weights"].to_numpy()
    kept = slice(None, None, 1 + weights.size // MOST_VALUES)
    rates = cell_probabilities(structure, weights[:, kept, included].mT)[..., 1]
    groups = (np.array(structure.design.groups or [""])[:, None] == fit.counts.group.to_numpy(str)).T[
        included
    ]
    if by_subgroup:
        chances = fit.participants["membership"].to_numpy()[:, kept, included].cumsum(axis=-1)
        groups = np.diff(chances > rng.random((*chances.shape[:-1], 1)), prepend=False, axis=-1)
    slopes = [
        fit.layout.arrays["slopes"][place][included, None] for place in range(len(structure.person_slopes))
    ]
    predictors = np.concatenate([groups * values for values in [1.0, *slopes]], axis=-1)
    weighted = (predictors * rng.exponential(size=(*rates.shape[:-1], 1))).mT
    ridge = 1e-9 * np.eye(predictors.shape[-1])
    z = np.linalg.solve(weighted @ predictors + ridge, weighted @ ndtri(rates.clip(EXTREME, 1 - EXTREME)))
    centre, *changes = np.split(z, 1 + len(slopes), axis=-2)
    return {"": _memory(fit, centre)} | {
        name: _memory(fit, centre + change / 2) - _memory(fit, centre - change / 2)
        for name, change in zip(structure.person_slopes, changes, strict=True)
    }


def _memory(fit: Fit, z: np.ndarray) -> np.ndarray:
    """From the z-scores of the rates of "old" answers in all cells."""
    pools = fit.counts.design.n_pools
    old, new = z[..., :-pools].reshape(*z.shape[:-1], pools, -1), z[..., -pools:, None]
    if other_link(fit) is Z_UNITS:
        return (old - new).reshape(*z.shape[:-1], -1)
    guess = ndtr(new) / (1 - ndtr(old).mean(axis=-1, keepdims=True) + ndtr(new))
    return logit(((ndtr(old) - guess) / (1 - guess)).clip(EXTREME, 1 - EXTREME)).reshape(*z.shape[:-1], -1)
