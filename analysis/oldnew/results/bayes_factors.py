"""The Bayes factor for an effect of exactly zero, as the ratio of its posterior to its prior density there."""

import numpy as np
import pandas as pd

# Under the model's own prior on the effect, and under one half and twice as wide.
FACTORS, WIDTHS = ("bf01", "bf01_narrow", "bf01_wide"), (1, 0.5, 2)
# The kernels' width in posterior SDs. Their centres are drawn in to make up for it, so a normal posterior has no bias.
BANDWIDTH = 0.5
# Beyond so many SDs from zero, too few draws come near it to say more than a normal curve does.
FAR = 3
# Below this share of effective draws, reweighting to another prior cannot be trusted.
LEAST_EFFICIENCY = 0.1


def bayes_factors(draws: np.ndarray, centre: np.ndarray, spread: np.ndarray) -> pd.DataFrame:
    """For (chain, draw, effect) under normal priors: the evidence for zero, by Savage and Dickey's ratio.

    Examples
    --------
    >>> draws = np.random.default_rng(1).normal(0, 0.25, (4, 5000, 1))
    >>> bayes_factors(draws, np.zeros(1), np.ones(1)).round()["bf01"].item()
    4.0
    """
    flat = draws.reshape(-1, draws.shape[-1])
    mean, sd = flat.mean(axis=0), flat.std(axis=0)
    kernels = _normal(0, mean + (flat - mean) * (1 - BANDWIDTH**2) ** 0.5, BANDWIDTH * sd).mean(axis=0)
    ratio = np.where(np.abs(mean) < FAR * sd, kernels, _normal(0, mean, sd)) / _normal(0, centre, spread)
    columns = {}
    for name, width in zip(FACTORS, WIDTHS, strict=True):
        # Another prior changes the alternative's marginal likelihood by the posterior mean of these weights.
        weights = np.exp(((flat - centre) / spread) ** 2 * (1 - width**-2) / 2) / width
        trusted = weights.mean(axis=0) ** 2 >= LEAST_EFFICIENCY * (weights**2).mean(axis=0)
        columns[name] = np.where(trusted, ratio / weights.mean(axis=0), np.nan)
    return pd.DataFrame(columns)


def _normal(at: float, mean: np.ndarray, sd: np.ndarray) -> np.ndarray:
    return np.exp(-(((at - mean) / sd) ** 2) / 2) / (sd * (2 * np.pi) ** 0.5)
