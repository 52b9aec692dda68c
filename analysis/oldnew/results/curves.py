"""The Gaussian process's curves: how each memory weight changes along a covariate."""

import numpy as np
import pandas as pd
import xarray as xr

from oldnew.errors import InputError
from oldnew.inference.fit import Fit
from oldnew.models.basis import Basis
from oldnew.results.estimates import DRAW, estimate, mean_and_hdi
from oldnew.results.profiles import OVERALL, group_weights

PLACES = {"low": 0.05, "middle": 0.5, "high": 0.95}


def curve_draws(fit: Fit, points: pd.DataFrame) -> xr.DataArray:
    """The mean memory weights at some values of the covariates, as (chain, draw, weight, point)."""
    memory = {"weight": slice(fit.counts.design.n_old_cells)}
    shape = xr.DataArray(Basis.of(_covariates(fit)).shape_at(points), dims=("knot", "point"))
    level = group_weights(fit).sel(group=OVERALL, drop=True).isel(memory)
    draws = level + xr.dot(fit.posterior["curve"].isel(memory), shape, dim="knot", optimize=True)
    return draws.assign_coords(point=points.index.to_numpy())


def points_along(fit: Fit, along: str | None, values: pd.Series) -> pd.DataFrame:
    """Points at these values of one covariate. Any others follow their regression on it, where the data lie."""
    covariates, chosen = _covariates(fit), _covariate(fit, along)
    slopes, intercepts = np.polyfit(chosen, covariates, 1)
    return pd.DataFrame(intercepts + np.outer(values, slopes), values.index, covariates.columns)


def curves(fit: Fit, along: str | None = None, *, points: int = 80) -> pd.DataFrame:
    """Each memory `weight` at even steps `x` over the range of a covariate, by default the first.

    Returns
    -------
    DataFrame
        The `mean`, the 89% HDI (`lower`, `upper`) and `pr_rope`, which is empty for the grand mean.
    """
    chosen = _covariate(fit, along)
    grid = np.linspace(chosen.min(), chosen.max(), points)
    draws = curve_draws(fit, points_along(fit, along, pd.Series(grid, grid))).rename(point="x")
    columns = mean_and_hdi(draws) | {
        "pr_rope": (abs(draws) <= fit.model.scale.rope).mean(DRAW).where(draws["weight"] != "memory"),
    }
    return xr.Dataset(columns).to_dataframe(["weight", "x"]).reset_index()


def curve_changes(fit: Fit, along: str | None = None) -> pd.DataFrame:
    """Each memory `weight` at a covariate's 5th, 50th and 95th percentile `x`, and its change over them.

    `place` is ``low``, ``middle``, ``high``, or ``change`` for high less low. `pr_positive` is the posterior
    probability of a value above zero.
    """
    values = _covariate(fit, along).quantile(list(PLACES.values())).set_axis(list(PLACES))
    draws = curve_draws(fit, points_along(fit, along, values)).rename(point="place")
    change = draws.sel(place="high", drop=True) - draws.sel(place="low", drop=True)
    draws = xr.concat([draws, change.expand_dims(place=["change"])], "place").transpose(
        ..., "weight", "place"
    )
    table = estimate(draws, rope=fit.model.scale.rope)
    table.insert(2, "x", table["place"].map(values))
    table.loc[(table["weight"] == "memory") & (table["place"] != "change"), "pr_rope"] = np.nan
    return table.assign(pr_positive=(draws > 0).mean(DRAW).to_numpy().ravel())


def hyperparameters(fit: Fit) -> pd.DataFrame:
    """By name: the `length_scale` in SDs of the covariates, the `amplitude`, the `noise` and the `explained`.

    `noise` is the SD of participants around the curves, as a root mean square if the weights have their own.
    `explained` is the share of the variance between participants, over all memory weights, that the curves carry.
    """
    covariates = _covariates(fit)
    memory = fit.posterior.isel(weight=slice(fit.counts.design.n_old_cells))
    spread = np.cov(Basis.of(covariates).shape_at(covariates), ddof=0)
    along_curves = (memory["curve"] * (spread @ memory["curve"].to_numpy())).sum("knot")
    around_curves = memory["sd"] ** 2
    draws = {
        "length_scale": fit.posterior["length_scale"],
        "amplitude": fit.posterior["amplitude"],
        "noise": around_curves.mean("weight") ** 0.5,
        "explained": along_curves.sum("weight") / (along_curves + around_curves).sum("weight"),
    }
    return estimate(xr.Dataset(draws).to_dataarray("quantity")).set_index("quantity")


def _covariates(fit: Fit) -> pd.DataFrame:
    if fit.task.covariates is None:
        raise InputError(f"This fit ({fit.model}) has no curves. Fit population='gp' with covariates.")
    return fit.task.covariates


def _covariate(fit: Fit, name: str | None) -> pd.Series:
    covariates = _covariates(fit)
    if name is not None and name not in covariates:
        raise InputError(f"There is no covariate {name!r}. The fit has: {', '.join(map(repr, covariates))}.")
    return covariates[covariates.columns[0] if name is None else name]
