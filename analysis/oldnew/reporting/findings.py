"""The report's findings as sentences, whose wording follows the results."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from oldnew.data.counts import Counts
from oldnew.models.scales import Scale
from oldnew.present.notation import listing, number, with_interval
from oldnew.reporting.tables import quantity_name
from oldnew.results.decisions import decide

MOST_SENTENCES = 6
# The usual least reliability for telling individuals apart.
USABLE_RELIABILITY = 0.7


def state(row: Any, scale: Scale, subject: str, first: str, second: str) -> str:
    """One effect: how `subject` differs between `first` and `second`, which each begin with their preposition.

    Examples
    --------
    >>> from oldnew.models.scales import Z_UNITS
    >>> effect = {"mean": -0.5, "lower": -0.7, "upper": -0.3, "pr_rope": 0}
    >>> state(effect, Z_UNITS, "Memory", "for tools", "for animals")[:53]
    'Memory was clearly lower for tools than for animals ('
    """
    strength, sign = decide(row, scale.rope)
    direction = f"{'higher' if sign > 0 else 'lower'} {first} than {second}"
    wording = {
        "clear": f"was clearly {direction}",
        "tentative": f"was {direction}, though perhaps by too little to matter",
        "negligible": f"was probably much the same {first} as {second}",
        "uncertain": f"may be either higher or lower {first} than {second}",
    }
    if scale.log_odds:
        size = "odds ratio " + with_interval({name: np.exp(row[name]) for name in ("mean", "lower", "upper")})
    else:
        size = "difference in d′ " + with_interval(row)
    return f"{subject} {wording[strength]} ({size})."


def memory_findings(summary: pd.DataFrame, counts: Counts, scale: Scale) -> str:
    """The overall level, and the effects of condition, or of phase where there is one condition."""
    design, everyone = counts.design, summary[summary["group"] == ""]
    [overall] = _rows(everyone, f"overall_{scale.memory}")
    name = "the probability of recognising an old item" if scale.log_odds else "sensitivity (d′)"
    level = f"For a typical participant, {name} was {with_interval(overall, bounded=scale.log_odds)}."
    if len(design.conditions) > 1:
        rows = _rows(everyone, "condition_effect")
        sentences = [
            state(row, scale, f"Memory{_from(row)}", f"for {row['condition']}", f"for {design.conditions[0]}")
            for row in rows
        ]
    else:
        rows = _rows(everyone, "phase_effect")
        sentences = [
            state(row, scale, "Memory", f"in {row['phase']}", f"in {before}")
            for row, before in zip(rows, design.phases, strict=False)
        ]
    return " ".join(
        [level, *(sentences if len(rows) <= MOST_SENTENCES else [_tally(rows, scale, "effects")])]
    )


def group_findings(summary: pd.DataFrame, counts: Counts, scale: Scale) -> str:
    """Each group's overall memory against the first group's, and how the interactions came out."""
    reference, *others = counts.groups
    differences = between_groups(summary)
    sentences = [
        state(row, scale, "Overall memory", f"in the {group} group", f"in the {reference} group")
        for row, group in zip(_rows(differences, "group_effect"), others, strict=True)
    ]
    if interactions := _rows(differences, "condition_effect"):
        sentences.append(_tally(interactions, scale, "interactions of group and condition"))
    return " ".join(sentences)


def between_groups(summary: pd.DataFrame) -> pd.DataFrame:
    """The rows of a summary that set one group against another."""
    pairs = summary.loc[summary["quantity"] == "group_effect", "group"]
    return summary[summary["group"].isin(pairs) & (summary["quantity"] != "odds_ratio")]


def reliability_findings(reliabilities: pd.DataFrame) -> str:
    overall = reliabilities.loc[reliabilities["quantity"].str.startswith("overall_"), "reliability"].item()
    sentence = (
        f"One person’s overall memory is measured with a reliability of {number(overall, bounded=True)}"
    )
    effects = reliabilities.loc[reliabilities["quantity"] == "condition_effect", "reliability"]
    if effects.empty:
        return f"{sentence}."
    span = " to ".join(dict.fromkeys(number(value, bounded=True) for value in (effects.min(), effects.max())))
    caution = ", too low to rank individuals by" if effects.max() < USABLE_RELIABILITY else ""
    return f"{sentence}, and their condition effect with one of {span}{caution}."


def check_findings(checks: pd.DataFrame) -> str:
    """From `posterior_checks`. Only the SDs count, as the means can hardly fail."""
    outside = checks.loc[(checks["statistic"] == "sd") & ~checks["pooled"], "outside"]
    return (
        f"Of {len(outside)} checks on how widely participants’ rates differ, {outside.sum() or 'none'} fell outside "
        "the model’s 89% predictive interval; about one in nine would by chance."
    )


def covariate_findings(changes: pd.DataFrame, scale: Scale) -> str:
    """From `curve_changes`, with a column `covariate`."""
    sentences = []
    for name, rows in changes[changes["place"] == "change"].groupby("covariate", sort=False):
        signs = {row["weight"]: decide(row, scale.rope).sign for _, row in rows.iterrows()}
        moves = [
            f"{'overall memory' if weight == 'memory' else f'the effect “{weight}”'} {'rose' if sign > 0 else 'fell'}"
            for weight, sign in signs.items()
            if sign
        ]
        sentences.append(
            f"Along {name}, {listing(moves, empty='no change had an interval that excludes zero')}."
        )
    return " ".join(sentences)


def participant_panels(estimates: pd.DataFrame, counts: Counts, scale: Scale) -> dict[str, pd.DataFrame]:
    """By title, the rows of `participant_estimates` to draw: overall memory, bias, and the first effects."""
    shown = estimates[estimates["quantity"] != scale.memory]
    panels = {}
    for (quantity, phase, condition), rows in shown.groupby(["quantity", "phase", "condition"], sort=False):
        effect = quantity == "condition_effect"
        parts = (
            [f"{condition} vs {counts.design.conditions[0]}", phase]
            if effect
            else [quantity_name(quantity), condition]
        )
        panels[", ".join(filter(None, parts))] = rows
    return dict(list(panels.items())[:9])


def _rows(summary: pd.DataFrame, quantity: str) -> list[dict[str, Any]]:
    return summary[summary["quantity"] == quantity].to_dict("records")


def _from(row: Any) -> str:
    return f" in {row['phase']}" if row["phase"] else ""


def _tally(rows: list[dict[str, Any]], scale: Scale, things: str) -> str:
    counted = Counter(decide(row, scale.rope).strength for row in rows)
    parts = [f"{n} {'was' if n == 1 else 'were'} {strength}" for strength, n in counted.most_common()]
    return f"Of the {things}, {listing(parts)}."
