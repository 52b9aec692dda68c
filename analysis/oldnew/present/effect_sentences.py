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
from oldnew.present.wording import changed_with, compared_with, decimals_for, effect_size, parameter_phrase
from oldnew.results.decisions import DEPENDS
from oldnew.results.judging import compared
from oldnew.results.rows import TermRows, effect_name, term_rows

MOST_SENTENCES = 6
PREPOSITIONS = {"phase": "in", "condition": "in", "group": "in"}


class Finding(NamedTuple):
    """What the contrasts of one term say. `term` reads as in ``depth × delay``."""

    parameter: str
    term: str
    text: str


def effect_findings(fit: Fit, effects: pd.DataFrame, summary: pd.DataFrame) -> list[Finding]:
    """One for each term of each formula, from the fit's `effects()` and `summary()`.

    Where both phase and condition act on a parameter, the effect of condition is also stated phase by phase.
    """
    findings = []
    for term in term_rows(fit.structure):
        name = term.parameter.name
        rows = effects[(effects["parameter"] == name) & (effects["term"] == ":".join(term.term))]
        findings.append(
            Finding(
                name, " × ".join(term.term), _joined(list(_sentences(fit, term, rows)), rows, term.parameter)
            )
        )
        if term.term == ("phase", "condition") and len(rows := _by_phase(summary, term.parameter)):
            reference, subject = fit.counts.design.levels("condition")[0], parameter_phrase(fit.model, name)
            sentences = [
                f"In phase “{row['phase']}”, {subject} {_against(row, 'condition', row['condition'], reference)} "
                f"(difference {effect_size(row, term.parameter)})."
                for row in rows.to_dict("records")
            ]
            named = rows.assign(contrast=rows["condition"] + f" vs {reference}, " + rows["phase"])
            findings.insert(
                -1, Finding(name, "condition, phase by phase", _joined(sentences, named, term.parameter))
            )
    return findings


def _by_phase(summary: pd.DataFrame, parameter: Parameter) -> pd.DataFrame:
    of_condition = summary["quantity"] == effect_name("condition", parameter)
    return summary[of_condition & (summary["group"] == "") & (summary["phase"] != "")]


def _sentences(fit: Fit, term: TermRows, rows: pd.DataFrame) -> Iterator[str]:
    """An interaction says how the effect of all its other predictors changes with the last one."""
    design, phrase = fit.counts.design, parameter_phrase(fit.model, term.parameter.name)
    factors = {each.name: each for each in design.within + (design.between if fit.structure.shifts else ())}

    def lateness(name: str) -> tuple[bool, ...]:
        return (
            name in factors,
            name in factors and factors[name].scope == "between",
            name != "condition",
            name == "phase",
        )

    *first, last = sorted(term.term, key=lateness)
    taken, _ = of_term(term.term, list(factors.values()), differences, average)
    sides = _sides(fit, term, factors, last) if first and last in factors else None
    for place, (labels, row) in enumerate(zip(taken, rows.to_dict("records"), strict=True)):
        pairs = {name: _pairs(factors[name])[label] for name, label in labels.items()}
        subject = _subject(
            phrase,
            [name for name in first if name not in pairs],
            {name: pairs[name] for name in first if name in pairs},
        )
        size = effect_size(row, term.parameter) + "".join(f" per unit of {name}" for name in term.slopes)
        if last not in pairs:
            yield f"{subject} {changed_with(row['decision'], row['mean'], f'with {last}')} ({size})."
        else:
            both = (
                ""
                if sides is None
                else " against ".join(number(side, decimals_for(row)) for side in sides[:, place]) + "; "
            )
            yield f"{subject} {_against(row, last, *pairs[last])} ({both}difference {size})."


def _subject(phrase: str, slopes: list[str], pairs: dict[str, tuple[str, str]]) -> str:
    if not slopes and not pairs:
        return sentence_case(phrase)
    named = [*slopes, *(f"{name} (“{level}” less “{other}”)" for name, (level, other) in pairs.items())]
    if len(named) > 1:
        return f"The interaction of {listing(named)} on {phrase}"
    return f"The slope of {phrase} along {slopes[0]}" if slopes else f"The effect of {named[0]} on {phrase}"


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


def _joined(sentences: list[str], rows: pd.DataFrame, parameter: Parameter) -> str:
    """So many sentences would not be read, so only their range is given."""
    if len(sentences) <= MOST_SENTENCES:
        return " ".join(sentences)
    lowest, highest = (
        f"{effect_size(row, parameter)}, for {row['contrast']}"
        for row in rows.sort_values("mean").iloc[[0, -1]].to_dict("records")
    )
    beyond = ((rows["lower"] > 0) | (rows["upper"] < 0)).sum()
    doubtful = (rows["decision"] == DEPENDS).sum()
    caution = (
        f" For {doubtful}, the answer depends on the model, as the bias differs too." if doubtful else ""
    )
    return f"The contrasts run from {lowest}, to {highest}. Zero lies outside {out_of(beyond, len(rows))} intervals.{caution}"
