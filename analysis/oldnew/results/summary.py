"""A fit's population estimates as one table: what `summary.csv` holds."""

import pandas as pd
import xarray as xr

from oldnew.inference.fit import Fit
from oldnew.results.estimates import SHARE_ROPE, estimate
from oldnew.results.profiles import (
    OVERALL,
    bias_cells,
    condition_effects,
    group_weights,
    memory_cells,
    natural_scale,
)

LABELS = ["group", "phase", "condition"]
SUMMARY_COLUMNS = ["quantity", *LABELS, "mean", "lower", "upper", "pr_rope", "mcse", "ess", "r_hat"]


def summarise(fit: Fit) -> pd.DataFrame:
    """Every estimate, with the columns of `estimate`. Labels that do not apply are empty.

    A `phase_effect` is a phase less the one before it, averaged over conditions. Rows whose group reads
    ``b vs a`` are differences between groups; there, a `condition_effect` is the interaction.
    """
    scale, weights = fit.model.scale, group_weights(fit)
    memory, bias = memory_cells(fit), bias_cells(fit)
    parts = [
        estimate(natural_scale(fit, memory)).assign(quantity=scale.memory),
        estimate(natural_scale(fit, bias)).assign(quantity=scale.bias),
        estimate(natural_scale(fit, weights.sel(weight="memory", drop=True))).assign(
            quantity=f"overall_{scale.memory}"
        ),
        *_effects(fit, weights),
    ]
    if (differences := group_differences(weights)).sizes["group"]:
        for quantity, weight in (("group_effect", "memory"), ("group_bias_effect", "bias")):
            parts.append(
                estimate(differences.sel(weight=weight, drop=True), rope=scale.rope).assign(quantity=quantity)
            )
        parts += _effects(fit, differences)
    if fit.model.population == "mixture":
        shares = fit.posterior["share"].rename(subgroup="group").assign_coords(group=weights["group"])
        parts.append(estimate(shares, rope=SHARE_ROPE).assign(quantity="share"))
    if "category_effect" in fit.posterior:
        effects = estimate(fit.posterior["category_effect"], rope=scale.rope).drop(columns="part")
        parts.append(effects.assign(quantity=["category_effect", "category_bias_effect"]))
    table = pd.concat([part for part in parts if len(part)], ignore_index=True)
    # Subgroups share their response bias, so its differences are zero by construction.
    table = table[table["sd"] > 1e-12].reset_index(drop=True)
    table[LABELS] = table[LABELS].fillna("")
    return table[["quantity", *LABELS, *table.columns.drop(["quantity", *LABELS])]]


def group_differences(weights: xr.DataArray) -> xr.DataArray:
    """Each group's weights less the first group's."""
    groups = weights.drop_sel(group=OVERALL, errors="ignore")
    if not groups.sizes["group"]:
        return groups
    first, *others = groups["group"].to_numpy()
    differences = groups.sel(group=others) - groups.sel(group=first, drop=True)
    return differences.assign_coords(group=[f"{other} vs {first}" for other in others])


def _effects(fit: Fit, weights: xr.DataArray) -> list[pd.DataFrame]:
    rope, memory = fit.model.scale.rope, memory_cells(fit, weights)
    draws = {
        "condition_effect": condition_effects(memory),
        "phase_effect": memory.mean("condition").diff("phase"),
        "bias_effect": condition_effects(bias_cells(fit, weights)),
    }
    tables = [
        estimate(values, rope=rope).assign(quantity=name) for name, values in draws.items() if values.size
    ]
    if fit.model.scale.log_odds and draws["condition_effect"].size:
        tables.insert(
            1, estimate(draws["condition_effect"], rope=rope, odds_ratio=True).assign(quantity="odds_ratio")
        )
    return tables
