"""Individual differences read as continuous: their main axis, and how the effects change along it."""

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from oldnew.data.design import Design
from oldnew.inference.fit import Fit
from oldnew.models.parameters import covariance
from oldnew.results.estimates import estimate
from oldnew.results.profiles import condition_effects, group_weights, memory_cells


def main_axis(spread: NDArray[np.float64], design: Design) -> NDArray[np.float64]:
    """How the weights change with one SD of the first principal component of the memory contrasts.

    The grand mean of memory takes no part in choosing the axis, so it describes profiles, not ability. It points
    towards a higher first contrast. `spread` is the weights' covariance, with any leading axes.
    """
    contrasts = slice(1, design.n_old_cells)
    variances, vectors = np.linalg.eigh(spread[..., contrasts, contrasts])
    direction = vectors[..., -1:] * np.sign(vectors[..., :1, -1:])
    return (spread[..., contrasts] @ direction)[..., 0] / np.sqrt(variances[..., -1:])


def axis_draws(fit: Fit) -> xr.DataArray:
    """The main axis of a one-population fit, as (chain, draw, weight)."""
    return fit.posterior["sd"].copy(data=main_axis(covariance(fit.parameters()), fit.counts.design))


def effects_along_axis(fit: Fit, positions: NDArray[np.float64]) -> pd.DataFrame:
    """Each condition effect for someone who lies so many SDs along the main axis."""
    weights = group_weights(fit).isel(group=0, drop=True) + axis_draws(fit) * xr.DataArray(
        positions, {"position": positions}
    )
    return estimate(condition_effects(memory_cells(fit, weights)), rope=fit.model.scale.rope)


def axis_share(fit: Fit) -> pd.DataFrame:
    """The share of the variance in the memory contrasts that lies along the main axis."""
    contrasts = {"weight": slice(1, fit.counts.design.n_old_cells)}
    return estimate(
        (axis_draws(fit)[contrasts] ** 2).sum("weight") / (fit.posterior["sd"][contrasts] ** 2).sum("weight")
    )
