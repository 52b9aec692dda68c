"""The headline estimates under every setting, and how far each lies from the paper's settings."""

import numpy as np
import pandas as pd
import xarray as xr
from oldnew.results.profiles import condition_effects, group_weights, memory_cells
from scipy.special import expit

from oldnew.inference.fit import Fit
from oldnew.results.curves import curve_changes
from oldnew.results.decisions import decide
from oldnew.results.estimates import CORRELATION_ROPE, DRAW, as_odds_ratios, estimate
from paper.analyses.association import rank_correlation
from paper.analyses.choices import (
    BOOTSTRAP,
    LEARNING,
    MISSED_OMITTED,
    ONE_POPULATION,
    REPRODUCED,
    SUBGROUPS,
    choice_tasks,
)
from paper.analyses.liking import phase_correlations
from paper.analyses.membership import paper_membership
from paper.edition import Edition

RECOGNITION, CORRELATION = "overall recognition", "correlation"
OVERALL_EFFECT, SHARE = "overall odds ratio", "share"
MEDIAN_RATE, MEMBERSHIP = "median rate and quartiles", "membership"
# These are shown as they are. The other quantities are log-odds, which are shown as odds ratios.
BOUNDED = (RECOGNITION, CORRELATION, SHARE, MEDIAN_RATE, MEMBERSHIP)
ESTIMATE = ["analysis", "group", "quantity"]


def headline_draws(fit: Fit) -> dict[tuple[str, str], xr.DataArray]:
    """By group and quantity, for one population or two subgroups. A phase stands for its condition effect."""
    weights = group_weights(fit)
    if fit.model.population == "mixture":
        # Whatever rule numbered them, subgroup 1 is the one whose memory rises more with conditioning.
        order = np.argsort(-weights.isel(weight=1).mean(DRAW).to_numpy())
        weights = weights.isel(group=order).assign_coords(group=weights["group"])
        overall = weights.sel(weight="memory")
        first = {("", OVERALL_EFFECT): overall.isel(group=0) - overall.isel(group=1)}
        last = {(str(weights["group"][0].item()), SHARE): fit.posterior["share"].isel(subgroup=order[0])}
    else:
        first = {("", RECOGNITION): expit(weights.sel(weight="memory"))}
        last = {("", CORRELATION): phase_correlations(fit).isel(pair=-1)}
    effects = condition_effects(memory_cells(fit, weights))
    by_phase = {
        (group, phase): effects.sel(group=group, phase=phase)
        for group in weights["group"].to_numpy().tolist()
        for phase in fit.counts.design.phases
    }
    return {key: draws.squeeze().reset_coords(drop=True) for key, draws in (first | by_phase | last).items()}


def proactive_contrast(fit: Fit) -> pd.Series:
    """Subgroup 2's odds ratio in the last phase, over subgroup 1's."""
    draws, last = headline_draws(fit), fit.counts.design.phases[-1]
    return estimate(draws["subgroup 2", last] - draws["subgroup 1", last], odds_ratio=True).iloc[0]


def headline_table(edition: Edition) -> pd.DataFrame:
    """One row an estimate. A fit that did not converge has a single row, with its `problem` and no numbers.

    `shift` is the distance from the estimate under the paper's settings, in that estimate's posterior SDs, and
    `reading` is what `decide` makes of it.
    """
    fits = edition.run(choice_tasks(edition))
    tables = {key: _estimates(fit) for key, fit in fits.items()}
    # Two settings change the correlation with membership, which needs no fit of its own.
    for setting in (REPRODUCED, BOOTSTRAP, MISSED_OMITTED):
        rates = edition.learning_rates("omit" if setting == MISSED_OMITTED else "wrong")
        association = _association(fits[SUBGROUPS, REPRODUCED], rates, bootstrap=setting == BOOTSTRAP)
        median = [] if setting == BOOTSTRAP else [_quartiles(rates)]
        tables[LEARNING, setting] = [*tables.get((LEARNING, setting), []), *median, *association]
    table = pd.DataFrame(
        [
            {"analysis": analysis, "setting": setting, **row}
            for (analysis, setting), rows in tables.items()
            for row in rows
        ],
        columns=[
            "analysis",
            "setting",
            "group",
            "quantity",
            "mean",
            "lower",
            "upper",
            "sd",
            "pr_rope",
            "mcse",
            "problem",
        ],
    ).fillna({"group": "", "quantity": "", "problem": ""})
    table["reading"] = [
        _reading(row, fits[ONE_POPULATION, REPRODUCED].model.scale.rope) for _, row in table.iterrows()
    ]
    paper = table[ESTIMATE].merge(table[table["setting"] == REPRODUCED], how="left")
    table = table.assign(
        shift=(table["mean"] - paper["mean"]) / paper["sd"], paper_reading=paper["reading"].fillna("")
    )
    odds = ~table["quantity"].isin(BOUNDED)
    table.loc[odds] = as_odds_ratios(table[odds])
    return table


def _estimates(fit: Fit) -> list[dict]:
    if not fit.converged:
        return [{"problem": str(fit.diagnostics)}]
    rope = fit.model.scale.rope
    if fit.model.population == "gp":
        weights = fit.counts.design.weights.query("kind == 'condition'")
        changes = (
            curve_changes(fit).query("place == 'change'").join(weights["phase"], on="weight", how="inner")
        )
        return changes.rename(columns={"phase": "quantity"}).to_dict("records")
    ropes = {RECOGNITION: None, SHARE: None, CORRELATION: CORRELATION_ROPE}
    return [
        {"group": group, "quantity": quantity, **estimate(draws, rope=ropes.get(quantity, rope)).iloc[0]}
        for (group, quantity), draws in headline_draws(fit).items()
    ]


def _quartiles(rates: pd.Series) -> dict:
    lower, median, upper = rates.quantile([0.25, 0.5, 0.75])
    return {"quantity": MEDIAN_RATE, "mean": median, "lower": lower, "upper": upper}


def _association(mixture: Fit, rates: pd.Series, *, bootstrap: bool) -> list[dict]:
    if not mixture.converged:
        return []
    found = rank_correlation(
        paper_membership(mixture), rates, bootstrap=bootstrap, seed=mixture.task.sampling.seed
    )
    return found.assign(quantity=MEMBERSHIP).to_dict("records")


def _reading(row: pd.Series, rope: float) -> str:
    if pd.isna(row["pr_rope"]):
        return ""
    strength, sign = decide(row, CORRELATION_ROPE[1] if row["quantity"] in BOUNDED else rope)
    return strength + {1: " and positive", -1: " and negative", 0: ""}[sign]
