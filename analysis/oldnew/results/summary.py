"""A fit's population estimates as one table: what `summary.csv` holds."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from oldnew.data.design import Design, crossing
from oldnew.inference.fit import Fit
from oldnew.models.coding import Matrix
from oldnew.models.family import LOG_ODDS
from oldnew.models.maths import normal_cdf
from oldnew.models.parameters import covariance
from oldnew.results.cells import CATEGORY, EVERYONE, group_weights
from oldnew.results.decisions import USUAL, Rules
from oldnew.results.effects import category_rows
from oldnew.results.estimates import SHARE_ROPE, as_odds_ratios, estimate
from oldnew.results.judging import Judge
from oldnew.results.rows import Level, effect_name, levels, over_cells, simple_effects

SUMMARY_COLUMNS = ["mean", "lower", "upper", "pr_rope", "mcse", "ess", "r_hat", "decision", "higher_means"]


def label_columns(design: Design) -> list[str]:
    """Group, phase and condition, whether or not the design has them, and then its other factors."""
    return list(dict.fromkeys(["group", "phase", "condition", *(factor.name for factor in design.factors)]))


def summarise(fit: Fit, rules: Rules = USUAL) -> pd.DataFrame:
    """Every estimate, with the columns of `estimate` and, for an effect, its `decision`. Absent labels are empty.

    Rows whose group reads ``b vs a`` are differences between groups; there, an effect is its interaction.
    """
    weights, design = group_weights(fit), fit.counts.design
    judge = Judge(fit, rules, by_subgroup=fit.model.population.has_subgroups)
    groups = weights["group"].to_numpy().tolist()
    each, differences = group_rows(groups)
    parts = [
        _by_group(groups, level.labels, estimate(level.values, interval=rules.interval)).assign(
            quantity=level.quantity, higher_means=level.higher
        )
        for level in (*levels(fit.structure, weights.to_numpy()), *_over_people(fit, weights.to_numpy()))
    ]
    parts += _effects(judge, each)
    if differences:
        _, everything = over_cells(design, {})
        for parameter in fit.structure.parameters.values():
            table = judge.estimates(parameter, np.kron(list(differences.values()), everything))
            parts.append(table.assign(group=list(differences), quantity=effect_name("group", parameter)))
        parts += _effects(judge, differences)
    if fit.model.population.has_subgroups:
        shares = estimate(fit.posterior["share"].to_numpy(), rope=SHARE_ROPE, interval=rules.interval)
        parts.append(shares.assign(quantity="share", group=groups))
    for parameter, _, _, rows, along in category_rows(fit):
        table = Judge(fit, rules).estimates(parameter, rows, along)
        parts.append(table.assign(quantity=effect_name(CATEGORY, parameter)))
    table = pd.concat(parts, ignore_index=True)
    # Where a formula or a mixture holds a difference at zero, it has no row.
    return with_labels(table[table["sd"] > 1e-12].reset_index(drop=True), design)


def with_labels(table: pd.DataFrame, design: Design) -> pd.DataFrame:
    """With the quantity and all `label_columns` first, and a group's levels in their factors' columns too."""
    labels = label_columns(design)
    texts = ["quantity", *labels, "decision", "higher_means"]
    table = table.reindex(columns=list(dict.fromkeys([*texts[:-2], *table, *texts[-2:]])))
    for name, of_group in crossing(design.between).drop(columns="group", errors="ignore").items():
        table[name] = table["group"].map(dict(zip(design.groups, of_group, strict=True)))
    table[texts] = table[texts].astype(object).fillna("").astype(str)
    return table


def group_rows(labels: list[str]) -> tuple[dict[str, Matrix], dict[str, Matrix]]:
    """By label, rows over the groups that a `Judge` has: each of `group_weights`, and each less the first."""
    named = [label for label in labels if label != EVERYONE]
    own = dict(zip(named, np.eye(len(named)), strict=True))
    size = max(len(named), 1)
    each = {label: own.get(label, np.full(size, 1 / size)) for label in labels}
    return each, {f"{label} vs {named[0]}": own[label] - own[named[0]] for label in named[1:]}


def _effects(judge: Judge, groups: dict[str, Matrix]) -> Iterator[pd.DataFrame]:
    for effect in simple_effects(judge.fit.structure):
        estimates = judge.estimates(effect.parameter, np.kron(list(groups.values()), effect.matrix))
        table = _by_group(list(groups), effect.labels, estimates)
        yield table.assign(quantity=effect.quantity)
        if effect.quantity == "condition_effect" and effect.parameter.link == LOG_ODDS:
            yield as_odds_ratios(table).assign(quantity="odds_ratio")


def _by_group(groups: list[str], labels: pd.DataFrame, estimates: pd.DataFrame) -> pd.DataFrame:
    rows = labels.iloc[np.tile(np.arange(len(labels)), len(groups))].reset_index(drop=True)
    return rows.assign(group=np.repeat(groups, len(labels))).join(estimates)


def _over_people(fit: Fit, weights: np.ndarray) -> Iterator[Level]:
    """A tree's parameters as means over people, which lie nearer one half than the typical person's values."""
    structure = fit.structure
    for level in levels(structure, weights) if fit.model.family.tree else ():
        if level.quantity in structure.parameters:
            cells = level.matrix @ structure.to_cells(level.quantity)
            variance = np.diagonal(cells @ covariance(fit.parameters()) @ cells.T, axis1=-2, axis2=-1)
            values = normal_cdf(level.on_link / np.sqrt(1 + variance[..., None, :]))
            yield level._replace(quantity=f"{level.quantity}_over_people", values=values)
