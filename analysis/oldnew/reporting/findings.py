"""The findings with which a report opens, in sentences that follow the results."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from oldnew.models.families.ratings import OLD_SD
from oldnew.models.model import Model
from oldnew.present.effect_sentences import effect_findings
from oldnew.present.notation import listing, number, sentence_case, with_interval
from oldnew.present.wording import (
    OLD_NEW_SAYS_LITTLE,
    changed_with,
    curly,
    effect_size,
    parameter_in,
    parameter_phrase,
    quantity_in,
)
from oldnew.reporting.outcomes import Comparison
from oldnew.reporting.result import Result
from oldnew.results.cells import cell_values
from oldnew.results.decisions import decide
from oldnew.results.estimates import mean_and_hdi
from oldnew.results.ranking import COMPARED
from oldnew.results.rows import memory_rows

# The usual least reliability for telling individuals apart.
USABLE_RELIABILITY = 0.7


def parameter_findings(fit: Result, effects: pd.DataFrame, summary: pd.DataFrame) -> list[dict[str, Any]]:
    """For each of the family's parameters: its `name`, which way it points, its overall `level` and its `effects`."""
    findings, found = effect_findings(fit, effects, summary), []
    for parameter in fit.model.family.parameters:
        values = cell_values(fit, parameter.name).sel(group="").to_numpy()
        overall = parameter.link.inverse(values.reshape(*values.shape[:2], -1).mean(axis=-1))
        named = quantity_in(fit.model, parameter.quantity)
        found.append(
            {
                "name": parameter_in(fit.model, parameter.name),
                "quantity": named if named[:2].isupper() else named[0].lower() + named[1:],
                "higher": curly(parameter.higher),
                "level": _stated(overall, fit, bounded=parameter.link.probability),
                "zroc_slope": _stated(1 / overall, fit) if parameter == OLD_SD else "",
                "is_probability": parameter.link.probability,
                "effects": [each for each in findings if each.parameter == parameter.name],
            }
        )
    return found


def _stated(draws: np.ndarray, fit: Result, *, bounded: bool = False) -> str:
    estimate = {name: value.item() for name, value in mean_and_hdi(draws, fit.rules.interval).items()}
    return with_interval(estimate, bounded=bounded)


def reliability_findings(fit: Result, reliabilities: pd.DataFrame) -> str:
    """From the fit's `reliability()`: that of memory overall, and of the effects on it."""
    known = reliabilities.dropna(subset="reliability")
    by_quantity, parts = known.groupby("quantity")["reliability"].mean(), []
    for parameter in fit.model.family.parameters:
        value = by_quantity.get(f"overall_{parameter.quantity}", by_quantity.get(parameter.quantity))
        if value is not None:
            name = parameter.name if fit.model.family.tree else parameter_phrase(fit.model, parameter.name)
            parts.append(f"{number(value, bounded=True)} for {name}")
    sentences = [f"One person’s estimates have a reliability of {listing(parts)}."] * bool(parts)
    if len(effects := known.loc[known["quantity"].str.contains("_effect"), "reliability"]):
        span = " to ".join(
            dict.fromkeys(number(value, bounded=True) for value in (effects.min(), effects.max()))
        )
        caution = ", too low to rank individuals by" if effects.max() < USABLE_RELIABILITY else ""
        sentences.append(
            f"For the size of their own {'effects' if len(effects) > 1 else 'effect'} it is {span}{caution}."
        )
    return " ".join(sentences)


def comparison_findings(comparison: Comparison, fit: Result, *, with_items: bool) -> dict[str, Any]:
    """The `finding`, apart from its `caveat`, and the models' `names` in full."""
    models = [*(Model.preset(likelihood=name) for name in COMPARED[comparison.kind]), fit.model]
    by_label = {model.label: model for model in models}
    finding, caveat, _ = comparison.explanation.partition(OLD_NEW_SAYS_LITTLE)
    if comparison.table.set_index("model").loc[fit.model.label, "clearly_worse"]:
        best = by_label[comparison.table["model"][0]]
        finding += (
            f" This report’s estimates are those of {fit.model.label}, so see whether they hold under the model "
            f"“{best.likelihood}”."
        )
    return {
        "finding": curly(finding.strip()),
        "caveat": curly(caveat),
        "names": [_in_full(by_label[label]) for label in comparison.table["model"]],
        "limit": comparison.table["pareto_k_limit"].min(),
        "without_items": bool(fit.structure.item_parts) and not with_items,
    }


def _in_full(model: Model) -> str:
    return f"{model.family.title} ({model.label.replace(' (', ', ').removesuffix(')')})"


def covariate_findings(fit: Result, changes: pd.DataFrame, name: str, ends: Iterable[float]) -> str:
    """From `curve_changes`: how memory changed overall, and each effect whose change has a direction."""
    described, unmoved = memory_rows(fit.structure), 0
    sentences: list[str] = []
    values = " to ".join(f"{float(f'{end:.3g}'):g}".replace("-", "−") for end in ends)
    span = f"as {name} went from {values}, its 5th to its 95th percentile"
    for row in changes[changes["place"] == "change"].to_dict("records"):
        called, factor = described.loc[row["weight"], ["parameter", "factor"]]
        parameter = fit.structure.parameters[called]
        decision = decide(row, fit.rules.rope_of(parameter), interval=fit.rules.interval)
        if factor and not decision.sign:
            unmoved += 1
            continue
        subject = f"the effect “{row['weight']}”" if factor else parameter_phrase(fit.model, called)
        change = changed_with(decision.strength, row["mean"], "along it" if sentences else span)
        sentences.append(f"{sentence_case(subject)} {change} (change {effect_size(row, parameter)}).")
    if unmoved:
        other = "other " if unmoved < (described["factor"] != "").sum() else ""
        sentences.append(f"No {other}effect changed along it with an interval that excludes zero.")
    return " ".join(sentences)
