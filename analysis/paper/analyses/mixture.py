"""How a mixture's subgroups differ. Their shares and cells are in `summarise`."""

from collections.abc import Sequence

import pandas as pd
import xarray as xr
from oldnew.results.profiles import cell_contrast, group_weights

from oldnew.errors import InputError
from oldnew.inference.fit import Fit
from oldnew.results.estimates import estimate


def checked_mixture(fit: Fit) -> Fit:
    if fit.model.population != "mixture":
        raise InputError(f"This fit ({fit.model}) has no subgroups. Fit a model with population='mixture'.")
    return fit.checked()


def phase_contrasts(fit: Fit, pairs: Sequence[tuple[str, str]]) -> pd.DataFrame:
    """For each group, memory in the `phase` of each pair `versus` the other, as odds ratios or differences in d'.

    `over` says whether a row is the ``sum`` over conditions, their ``average``, or one ``condition``.
    """
    design = fit.counts.design
    everywhere = dict.fromkeys(design.conditions, 1.0)
    mixes = {("sum", ""): everywhere, ("average", ""): dict.fromkeys(everywhere, 1 / len(everywhere))}
    mixes |= {("condition", condition): {condition: 1.0} for condition in everywhere}
    tables = []
    for phase, versus in pairs:
        for (over, condition), mix in mixes.items():
            later, earlier = (
                cell_contrast(fit, {(name, level): part for level, part in mix.items()})
                for name in (phase, versus)
            )
            labels = {"phase": [phase], "versus": [versus], "over": [over], "condition": [condition]}
            tables.append(_effect(fit, (later - earlier).expand_dims(labels)))
    return pd.concat(tables, ignore_index=True)


def overall_contrast(fit: Fit) -> pd.DataFrame:
    """Subgroup 1's average memory against each other subgroup's, as an odds ratio or a difference in d'."""
    return _effect(fit, _lead_of_first(fit).sel(weight="memory", drop=True))


def subgroup_weights(fit: Fit) -> pd.DataFrame:
    """Each memory weight's `mean` by subgroup, subgroup 1's `difference` from the others, and the `sd` within."""
    memory = {"weight": slice(fit.counts.design.n_old_cells)}
    parts = {
        "mean": estimate(group_weights(fit).isel(memory)),
        "difference": estimate(_lead_of_first(fit).isel(memory), rope=fit.model.scale.rope),
        "sd": estimate(fit.posterior["sd"].isel(memory)).assign(group=""),
    }
    return pd.concat(parts, names=["quantity"]).reset_index("quantity").reset_index(drop=True)


def _lead_of_first(fit: Fit) -> xr.DataArray:
    weights = group_weights(checked_mixture(fit))
    return weights.isel(group=0, drop=True) - weights.isel(group=slice(1, None))


def _effect(fit: Fit, draws: xr.DataArray) -> pd.DataFrame:
    return estimate(draws, rope=fit.model.scale.rope, odds_ratio=fit.model.scale.log_odds)
