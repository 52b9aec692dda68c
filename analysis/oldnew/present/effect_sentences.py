"""A sentence for each effect of a fit, with its direction, its size and its interval in the parameter's one unit."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from oldnew.data.design import Factor
from oldnew.inference.fit import Fit
from oldnew.models.coding import Rows, average, differences, of_term
from oldnew.models.family import Parameter
from oldnew.present.notation import NO_BREAK, listing, number, out_of, sentence_case
from oldnew.present.wording import (
    bayes_factor_stated,
    changed_with,
    compared_with,
    decimals_for,
    effect_size,
    parameter_phrase,
)
from oldnew.results.decisions import DEPENDS
from oldnew.results.judging import compared
from oldnew.results.rows import TermRows, effect_name, term_rows

MOST_SENTENCES = 6
PREPOSITIONS = {"phase": "in", "condition": "in", "group": "in"}


class TermFinding(NamedTuple):
    """What the contrasts of one term say. `term` reads as in ``depth × delay``.

    It is `directed` if any of their intervals excludes zero.
    """

    parameter: str
    term: str
    text: str
    directed: bool


def effect_findings(fit: Fit, effects: pd.DataFrame, summary: pd.DataFrame) -> list[TermFinding]:
    """One for each term of each formula, from the fit's `effects()` and `summary()`.

    Where both phase and condition act on a parameter, the effect of condition is also stated phase by phase.
    """
    findings: list[TermFinding] = []
    for term in term_rows(fit.structure):
        name = term.parameter.name
        if term.term == ("phase", "condition"):
            findings += _by_phase(fit, summary, term.parameter)
        rows = effects[(effects["parameter"] == name) & (effects["term"] == ":".join(term.term))]
        text = _joined(list(_sentences(fit, term, rows)), rows, term.parameter)
        findings.append(TermFinding(name, " × ".join(term.term), text, _beyond_zero(rows) > 0))
    return findings


def _by_phase(fit: Fit, summary: pd.DataFrame, parameter: Parameter) -> Iterator[TermFinding]:
    of_condition = summary["quantity"] == effect_name("condition", parameter)
    rows = summary[of_condition & (summary["group"] == "") & (summary["phase"] != "")]
    reference = fit.counts.design.levels("condition")[0]
    sentences = [
        f"In phase “{row['phase']}”, {parameter_phrase(fit.model, parameter.name)} "
        f"{_against(row, 'condition', row['condition'], reference)} (difference {effect_size(row, parameter)})."
        for row in rows.to_dict("records")
    ]
    if sentences:
        named = rows.assign(contrast=rows["condition"] + f" vs {reference}, " + rows["phase"])
        text = _joined(sentences, named, parameter)
        yield TermFinding(parameter.name, "condition, phase by phase", text, _beyond_zero(rows) > 0)


def _sentences(fit: Fit, term: TermRows, rows: pd.DataFrame) -> Iterator[str]:
    """An interaction says how the effect of all its other predictors changes with the last one."""
    design, phrase = fit.counts.design, parameter_phrase(fit.model, term.parameter.name)
    factors = {each.name: each for each in design.within + (design.between if fit.structure.shifts else ())}

    def lateness(name: str) -> tuple[bool, ...]:
        """Slopes come first, then condition, the other factors within participants, phase, and those between."""
        between = name in factors and factors[name].scope == "between"
        return name in factors, between, name != "condition", name == "phase"

    *first, last = sorted(term.term, key=lateness)
    taken, _ = of_term(term.term, list(factors.values()), differences, average)
    sides = _sides(fit, term, factors, last) if first and last in factors else None
    for place, (labels, row) in enumerate(zip(taken, rows.to_dict("records"), strict=True)):
        pairs = {name: _pairs(factors[name])[label] for name, label in labels.items()}
        subject = _subject(phrase, first, pairs)
        size = effect_size(row, term.parameter) + "".join(f" per unit of {name}" for name in term.slopes)
        size += "" if pd.isna(row["bf01"]) else f"; {bayes_factor_stated(row['bf01'])}"
        if last not in pairs:
            yield f"{subject} {changed_with(row['decision'], row['mean'], f'with {last}')} ({size})."
        elif sides is None:
            yield f"{subject} {_against(row, last, *pairs[last])} (difference {size})."
        else:
            both = " against ".join(number(side, decimals_for(row)) for side in sides[:, place])
            yield f"{subject} {_against(row, last, *pairs[last])} ({both}; difference {size})."


def _subject(phrase: str, predictors: list[str], pairs: dict[str, tuple[str, str]]) -> str:
    named = [
        f"{name} (“{pairs[name][0]}” less “{pairs[name][1]}”)" if name in pairs else name
        for name in predictors
    ]
    if not named:
        return sentence_case(phrase)
    if len(named) > 1:
        return f"The interaction of {listing(named)} on {phrase}"
    return (
        f"The effect of {named[0]} on {phrase}"
        if predictors[0] in pairs
        else f"The slope of {phrase} along {named[0]}"
    )


def _against(row: Any, factor: str, level: str, other: str) -> str:
    word = PREPOSITIONS.get(factor, "for")
    return compared_with(
        row["decision"], row["mean"], f"{word} {factor}{NO_BREAK}“{level}”", f"{word} “{other}”"
    )


def _pairs(factor: Factor) -> dict[str, tuple[str, str]]:
    """The two levels that each of a factor's contrasts compares."""
    return {
        label: (factor.levels[row.argmax()], factor.levels[row.argmin()])
        for label, row in zip(*differences(factor), strict=True)
    }


def _sides(fit: Fit, term: TermRows, factors: dict[str, Factor], last: str) -> np.ndarray:
    """(side, contrast): the means of the two effects of which an interaction is the difference."""

    def matrix(sign: int) -> np.ndarray:
        def taken(factor: Factor) -> Rows:
            labels, rows = differences(factor)
            return labels, (sign * rows).clip(0) if factor.name == last else rows

        return of_term(term.term, list(factors.values()), taken, average)[1]

    values = [
        compared(fit.structure, fit.parameters(), term.parameter.name, matrix(sign), term.slopes)
        for sign in (1, -1)
    ]
    return np.mean(values, axis=(1, 2))


def _beyond_zero(rows: pd.DataFrame) -> int:
    return int(((rows["lower"] > 0) | (rows["upper"] < 0)).sum())


def _joined(sentences: list[str], rows: pd.DataFrame, parameter: Parameter) -> str:
    """So many sentences would not be read, so only their range is given."""
    if len(sentences) <= MOST_SENTENCES:
        return " ".join(sentences)
    lowest, highest = (
        f"{effect_size(row, parameter)}, for {row['contrast']}"
        for row in rows.sort_values("mean").iloc[[0, -1]].to_dict("records")
    )
    beyond = _beyond_zero(rows)
    doubtful = (rows["decision"] == DEPENDS).sum()
    text = f"The contrasts run from {lowest}, to {highest}. Zero lies outside {out_of(beyond, len(rows))} intervals."
    if doubtful:
        text += f" For {doubtful}, the answer depends on the model, as the bias differs too."
    return text
