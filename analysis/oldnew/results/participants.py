"""Each participant's estimates, and how reliably they tell participants apart."""

import pandas as pd
import xarray as xr

from oldnew.inference.fit import Fit
from oldnew.results.estimates import DRAW, mean_and_hdi
from oldnew.results.profiles import bias_cells, condition_effects, memory_cells, natural_scale

CELL = ["phase", "condition"]
PARTICIPANT_COLUMNS = [
    *("participant", "study", "group", "quantity", *CELL),
    *("mean", "lower", "upper", "reliability"),
]


def reliability(draws: xr.DataArray, groups: pd.Series | None = None) -> xr.DataArray:
    """For each participant, 1 less the ratio of their posterior variance to the variance between participants.

    Its mean over participants is the expected squared correlation of the estimates with the true values.
    Someone who is measured far worse than the rest can fall below 0.

    Parameters
    ----------
    draws
        By chain, draw and participant, and by anything else.
    groups
        Each participant's fixed group, in the same order. Differences between groups then do not count.

    Examples
    --------
    >>> known = xr.DataArray([[[1.0, 2.0, 4.0]] * 2], dims=("chain", "draw", "participant"))
    >>> reliability(known).to_numpy().tolist()
    [1.0, 1.0, 1.0]
    """
    labels = [""] * draws.sizes["participant"] if groups is None else groups.to_numpy(str)
    by_group = draws.astype(float).groupby(xr.DataArray(labels, dims="participant", name="group"))
    # Centring each draw takes out the uncertainty of the mean, which moves everybody alike.
    deviations = (by_group - by_group.mean("participant")).drop_vars("group")
    return 1 - deviations.var(DRAW) / (deviations**2).mean([*DRAW, "participant"])


def participant_estimates(fit: Fit) -> pd.DataFrame:
    """One row for each participant and quantity: the posterior mean, its 89% HDI and its `reliability`.

    The quantities are those of `summarise`, on the same scales, and leave out study and category effects.
    """
    people = fit.counts.participants[fit.task.included]
    weights, scale = fit.participants["weights"].sel(participant=people.index.tolist()), fit.model.scale
    memory, bias = memory_cells(fit, weights), bias_cells(fit, weights)
    levels = {
        f"overall_{scale.memory}": weights.sel(weight="memory", drop=True),
        scale.memory: memory,
        scale.bias: bias,
    }
    effects = {"condition_effect": condition_effects(memory)} if memory.sizes["condition"] > 1 else {}
    tables = []
    for quantity, draws in (levels | effects).items():
        shown = natural_scale(fit, draws) if quantity in levels else draws
        columns = mean_and_hdi(shown) | {"reliability": reliability(draws, people["group"])}
        tables.append(xr.Dataset(columns).to_dataframe().reset_index().assign(quantity=quantity))
    table = people.reset_index().merge(pd.concat(tables), on="participant")
    return table.fillna(dict.fromkeys(CELL, ""))[PARTICIPANT_COLUMNS]


def mean_reliability(estimates: pd.DataFrame) -> pd.DataFrame:
    """For each quantity of `participant_estimates`: its `reliability`, and the `lowest` and `highest` estimate."""
    quantities = estimates.groupby(["quantity", *CELL], sort=False)
    columns = {"reliability": ("reliability", "mean"), "lowest": ("mean", "min"), "highest": ("mean", "max")}
    return quantities.agg(**columns).reset_index()
