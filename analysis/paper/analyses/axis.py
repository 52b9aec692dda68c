"""Individual differences read as continuous: their main axis, and how the effects change along it."""

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray
from oldnew.results.profiles import condition_effects, group_weights, memory_cells

from oldnew.data.design import Design
from oldnew.inference.fit import Fit
from oldnew.models.parameters import covariance
from oldnew.results.estimates import estimate


def main_axis(spread: NDArray[np.float64], design: Design, *, per_item: bool = False) -> NDArray[np.float64]:
    """How the weights change with one SD of the first principal component of the memory contrasts.

    The grand mean of memory takes no part in choosing the axis, so it describes profiles, not ability. It points
    towards a higher first contrast. `spread` is the weights' covariance, with any leading axes.
    Phase contrasts are sums over conditions; `per_item` gives them only the weight of their averages.
    """
    contrasts, units = slice(1, design.n_old_cells), _units(design, per_item)
    variances, vectors = np.linalg.eigh(spread[..., contrasts, contrasts] * np.outer(units, units))
    direction = units[:, None] * vectors[..., -1:] * np.sign(vectors[..., :1, -1:])
    return (spread[..., contrasts] @ direction)[..., 0] / np.sqrt(variances[..., -1:])


def axis_draws(fit: Fit, *, per_item: bool = False) -> xr.DataArray:
    """The main axis of a one-population fit, as (chain, draw, weight)."""
    return fit.posterior["sd"].copy(
        data=main_axis(covariance(fit.parameters()), fit.counts.design, per_item=per_item)
    )


def effects_along_axis(fit: Fit, positions: NDArray[np.float64]) -> pd.DataFrame:
    """Each condition effect for someone who lies so many SDs along the main axis."""
    weights = group_weights(fit).isel(group=0, drop=True) + axis_draws(fit) * xr.DataArray(
        positions, {"position": positions}
    )
    return estimate(condition_effects(memory_cells(fit, weights)), rope=fit.model.scale.rope)


def axis_share(fit: Fit, *, per_item: bool = False) -> pd.DataFrame:
    """The share of the variance in the memory contrasts that lies along the main axis."""
    contrasts = {"weight": slice(1, fit.counts.design.n_old_cells)}
    along, whole = (
        ((draws[contrasts] * _units(fit.counts.design, per_item)) ** 2).sum("weight")
        for draws in (axis_draws(fit, per_item=per_item), fit.posterior["sd"])
    )
    return estimate(along / whole)


def _units(design: Design, per_item: bool) -> NDArray[np.float64]:
    is_phase = design.weights["kind"].to_numpy()[1 : design.n_old_cells] == "phase"
    return np.where(is_phase & per_item, 1 / len(design.conditions), 1.0)
