"""Whether something uncertain about participants, such as their membership, goes with something measured."""

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray
from scipy.stats import rankdata

from oldnew.errors import InputError
from oldnew.results.estimates import CORRELATION_ROPE, DRAW, estimate

FEWEST_PAIRS = 3


def rank_correlation(
    draws: xr.DataArray, covariate: pd.Series, *, bootstrap: bool = True, seed: int = 1
) -> pd.DataFrame:
    """Spearman's correlation over participants at each draw, as one row of `estimate` and their number `n`.

    Parameters
    ----------
    draws
        (chain, draw, participant).
    covariate
        Indexed by participant. Those without a value are left out.
    bootstrap
        Weight the participants afresh at each draw (the Bayesian bootstrap), so that the interval is about
        the population. Without it, as in the paper, the interval is about these participants alone.

    Examples
    --------
    >>> draws = xr.DataArray([[[0.9, 0.5, 0.2]] * 4], {"participant": list("abc")}, (*DRAW, "participant"))
    >>> rank_correlation(draws, pd.Series({"a": 1, "b": 2, "c": 30}))["mean"].round(6).item()
    -1.0
    """
    measured = covariate.reindex(draws["participant"].to_numpy()).to_numpy(float)
    known = np.isfinite(measured)
    if known.sum() < FEWEST_PAIRS or np.ptp(measured[known]) == 0:
        raise InputError(
            f"The covariate {covariate.name!r} needs values for at least {FEWEST_PAIRS} of the fitted "
            f"participants, and not all the same; it has {known.sum()}. Check the participants' names."
        )
    values = draws.transpose(*DRAW, "participant").to_numpy()[..., known]
    weights = (
        np.random.default_rng(seed).exponential(size=values.shape) if bootstrap else np.ones(values.shape)
    )
    correlations = xr.DataArray(weighted_spearman(values, measured[known], weights), dims=DRAW)
    return estimate(correlations, rope=CORRELATION_ROPE).assign(n=known.sum())


def weighted_spearman(
    x: NDArray[np.float64], y: NDArray[np.float64], weights: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Along the last axis, as if each pair occurred `weights` times. It is zero where a side is constant."""
    shares = weights / weights.sum(axis=-1, keepdims=True)
    x, y = (_centred_ranks(np.broadcast_to(side, shares.shape), shares) for side in (x, y))
    spread = np.sqrt((shares * x**2).sum(axis=-1) * (shares * y**2).sum(axis=-1))
    return (shares * x * y).sum(axis=-1) / np.maximum(spread, 1e-12)


def _centred_ranks(values: NDArray[np.float64], shares: NDArray[np.float64]) -> NDArray[np.float64]:
    """The weight below each value less the weight above it."""
    in_order = np.take_along_axis(shares, values.argsort(axis=-1), axis=-1)
    up_to = np.insert(in_order, 0, 0, axis=-1).cumsum(axis=-1)
    below = np.take_along_axis(up_to, rankdata(values, "min", axis=-1).astype(int) - 1, axis=-1)
    not_above = np.take_along_axis(up_to, rankdata(values, "max", axis=-1).astype(int), axis=-1)
    return below - (1 - not_above)
