"""The Gaussian process's curves: how overall memory and each effect on it change along a covariate."""

import numpy as np
import pandas as pd
import xarray as xr

from oldnew.errors import InputError
from oldnew.inference.fit import Fit
from oldnew.inference.labelling import DRAW
from oldnew.models.basis import Basis
from oldnew.results.decisions import USUAL, Rules
from oldnew.results.estimates import estimate, mean_and_hdi
from oldnew.results.rows import memory_rows

PLACES = {"low": 0.05, "middle": 0.5, "high": 0.95}


def curve_draws(fit: Fit, points: pd.DataFrame) -> xr.DataArray:
    """Each of `memory_rows` at some values of the covariates, as (chain, draw, weight, point)."""
    shape, rows, posterior = _basis(fit).shape_at(points), memory_rows(fit.structure), fit.parameters()
    weights = np.array(rows["row"].tolist())
    values = weights @ posterior["mean"].mT + weights @ posterior["curve"].mT @ shape
    return xr.DataArray(
        values, {"weight": list(rows.index), "point": points.index.to_numpy()}, (*DRAW, "weight", "point")
    )


def points_along(fit: Fit, along: str | None, values: pd.Series) -> pd.DataFrame:
    """Points at these values of one covariate. Any others follow their regression on it, where the data lie."""
    covariates, chosen = _basis(fit).covariates, _covariate(fit, along)
    slopes, intercepts = np.polyfit(chosen, covariates, 1)
    return pd.DataFrame(intercepts + np.outer(values, slopes), values.index, covariates.columns)


def curves(fit: Fit, along: str | None = None, rules: Rules = USUAL, *, points: int = 80) -> pd.DataFrame:
    """Each `weight` of `memory_rows` at even steps `x` over the range of a covariate, by default the first.

    It has the `mean`, the interval (`lower`, `upper`) and, for an effect, `pr_rope`.
    """
    chosen, rows = _covariate(fit, along), memory_rows(fit.structure)
    grid = np.linspace(chosen.min(), chosen.max(), points)
    draws = curve_draws(fit, points_along(fit, along, pd.Series(grid, grid))).to_numpy()
    ropes = np.array([rules.rope_of(fit.structure.parameters[name]) for name in rows["parameter"]])
    in_rope = np.where(rows[["factor"]] != "", (np.abs(draws) <= ropes[:, None]).mean(axis=(0, 1)), np.nan)
    labels = pd.MultiIndex.from_product([rows.index, grid], names=["weight", "x"])
    columns = mean_and_hdi(draws, rules.interval) | {"pr_rope": in_rope.ravel()}
    return pd.DataFrame(columns, labels).reset_index()


def curve_changes(fit: Fit, along: str | None = None, rules: Rules = USUAL) -> pd.DataFrame:
    """Each `weight` at a covariate's 5th, 50th and 95th percentile `x`, and its change over them.

    `place` is ``low``, ``middle``, ``high``, or ``change`` for high less low. `pr_positive` is the posterior
    probability of a value above zero.
    """
    values = _covariate(fit, along).quantile(list(PLACES.values())).set_axis(list(PLACES))
    draws = curve_draws(fit, points_along(fit, along, values)).rename(point="place")
    change = draws.sel(place="high", drop=True) - draws.sel(place="low", drop=True)
    draws = xr.concat([draws, change.expand_dims(place=["change"])], "place")
    rows, tables = memory_rows(fit.structure), []
    for weight, name in rows["parameter"].items():
        own = draws.sel(weight=[weight]).transpose(..., "weight", "place")
        rope = rules.rope_of(fit.structure.parameters[name])
        tables.append(estimate(own, rope=rope, interval=rules.interval))
    table = pd.concat(tables, ignore_index=True)
    table.insert(2, "x", table["place"].map(values))
    table.loc[(table["weight"].map(rows["factor"]) == "") & (table["place"] != "change"), "pr_rope"] = np.nan
    return table


def hyperparameters(fit: Fit, rules: Rules = USUAL) -> pd.DataFrame:
    """By name: the `length_scale` in SDs of the covariates, the `amplitude`, the `noise` and the `explained`.

    `noise` is the SD of participants around the curves, as a root mean square if the weights have their own.
    `explained` is the share of the variance between participants, over all memory weights, that the curves carry.
    """
    basis, memory = _basis(fit), fit.posterior.isel(weight=fit.structure.in_profile)
    spread = np.cov(basis.shape_at(basis.covariates), ddof=0)
    along_curves = (memory["curve"] * (spread @ memory["curve"].to_numpy())).sum("knot")
    around_curves = memory["sd"] ** 2
    draws = {
        "length_scale": fit.posterior["length_scale"],
        "amplitude": fit.posterior["amplitude"],
        "noise": around_curves.mean("weight") ** 0.5,
        "explained": along_curves.sum("weight") / (along_curves + around_curves).sum("weight"),
    }
    return estimate(xr.Dataset(draws).to_dataarray("quantity"), interval=rules.interval).set_index("quantity")


def _basis(fit: Fit) -> Basis:
    if fit.structure.basis is None:
        raise InputError("This fit has no curves. Name a covariate with `along` when you fit.")
    return fit.structure.basis


def _covariate(fit: Fit, name: str | None) -> pd.Series:
    covariates = _basis(fit).covariates
    if name is not None and name not in covariates:
        raise InputError(f"There is no covariate {name!r}. The fit has: {', '.join(map(repr, covariates))}.")
    return covariates[covariates.columns[0] if name is None else name]
