"""A scenario with the means and effects that a planner states."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

from oldnew.errors import InputError
from oldnew.models.coding import Matrix, constant, each_level, of_term, steps
from oldnew.models.family import Parameter
from oldnew.models.parameters import covariance
from oldnew.models.structure import Structure
from oldnew.results.judging import compared
from oldnew.results.rows import TermRows, over_cells, simple_effects, term_rows
from oldnew.results.scenario import Scenario

# On any link's scale.
WIDEST = 8.0


class ConditionEffects(NamedTuple):
    """The `names` of each, its row over the weights, and the change in the weights that raises it alone by one."""

    names: list[tuple[str, ...]]
    rows: Matrix
    moves: Matrix


def with_means(scenario: Scenario, means: Mapping[str, float]) -> Scenario:
    """Grand means by the parameter's name, with its link undone: a probability for one that is a probability."""
    structure, mean = scenario.structure, scenario.parameters["mean"].copy()
    for name, value in means.items():
        if name not in structure.parameters:
            raise InputError(
                f"The {structure.model.label} model has no {name}. It has: {', '.join(structure.parameters)}."
            )
        place = structure.labels.index(name)
        present = scenario.parameters["share"] @ mean[:, place]
        mean[:, place] += _on_link(structure.parameters[name], value) - present
    return _with(scenario, mean=mean)


def _on_link(parameter: Parameter, value: float) -> float:
    inverse = parameter.link.inverse
    if not inverse(-WIDEST) < value < inverse(WIDEST):
        why = ", as it is a probability" if parameter.link.probability else ""
        raise InputError(
            f"In this model {parameter.name} lies between {inverse(-WIDEST):.0f} and {inverse(WIDEST):,.0f}{why}, "
            f"not at {value}."
        )
    return brentq(lambda at: inverse(at) - value, -WIDEST, WIDEST)


def with_effects(scenario: Scenario, effects: Mapping[str, float]) -> Scenario:
    """Effects on the link's scale. The more specific name wins.

    A condition effect is named by its phase, by its condition, or as ``phase:condition``; "" names them all. Any
    other effect is named by its term, as in ``depth:delay``, after ``bias~`` or the like if it is not on memory.
    """
    if not np.isfinite(list(effects.values())).all():
        raise InputError("Effects must be finite numbers.")
    structure = scenario.structure
    conditions, terms = _condition_effects(structure), list(term_rows(structure))
    for name, value in sorted(effects.items(), key=lambda effect: (bool(effect[0]), ":" in effect[0])):
        if named := [place for place, own in enumerate(conditions.names) if name in own]:
            scenario = _with_conditions(scenario, conditions, named, value)
        elif term := next((each for each in terms if _is_named(each, name, structure)), None):
            scenario = _with_term(scenario, term, value)
        else:
            valid = [label for own in conditions.names for label in own[1:3] if label]
            valid += [f"{each.parameter.name}~{':'.join(each.term)}" for each in terms]
            raise InputError(
                f"There is no {f'effect for {name!r}' if name else 'condition effect'}. "
                f"There are effects for: {', '.join(dict.fromkeys(valid)) or 'none'}."
            )
    return scenario


def with_effect_sd(scenario: Scenario, sd: float) -> Scenario:
    """That SD over participants for each condition effect, with its correlations as they were."""
    if not 0 <= sd < np.inf:
        raise InputError("The SD of the effects must be a finite number, and cannot be negative.")
    (_, rows, moves), spread = _condition_effects(scenario.structure), covariance(scenario.parameters)
    present = np.sqrt(np.diag(rows @ spread @ rows.T).clip(1e-18))
    scaling = np.eye(len(spread)) + moves.T * (sd / present - 1) @ rows
    spread = scaling @ spread @ scaling.T
    if (sd and (present < 1e-6).any()) or not np.allclose(np.diag(rows @ spread @ rows.T), sd**2):
        raise InputError(
            "Under these formulas the condition effects cannot each have that SD over participants."
        )
    sds = np.sqrt(np.diag(spread).clip(0))
    correlation = np.where(np.eye(len(sds)), 1, spread / np.outer(sds, sds).clip(1e-12))
    return _with(scenario, sd=sds, correlation=correlation)


def _condition_effects(structure: Structure) -> ConditionEffects:
    """In a design with no conditions, they are the main effects of the other factors within people but phase."""
    design, memory = structure.design, structure.model.scale
    effects = [
        each for each in simple_effects(structure) if each.parameter == memory and each.factor != "phase"
    ]
    effects = [each for each in effects if each.factor == "condition"] or effects
    cells = structure.to_cells(memory.name)
    names: list[tuple[str, ...]] = []
    rows, moves = [np.zeros((0, len(cells)))], [np.zeros((0, len(cells)))]
    for effect in effects:
        taken = {each.name: constant for each in design.within} | {effect.factor: steps}
        if "phase" in effect.labels and (effect.labels["phase"] != "").any():
            taken["phase"] = each_level
        rows.append(effect.matrix)
        moves.append(over_cells(design, taken)[1])
        for labels in effect.labels.to_dict("records"):
            phase, level = labels.get("phase", ""), labels[effect.factor]
            names.append(("", phase, level, f"{phase}:{level}"))
    return ConditionEffects(names, np.vstack(rows) @ cells, np.vstack(moves) @ np.linalg.pinv(cells).T)


def _with_conditions(
    scenario: Scenario, effects: ConditionEffects, named: list[int], value: float
) -> Scenario:
    mean, share = scenario.parameters["mean"], scenario.parameters["share"]
    mean = mean + (value - effects.rows[named] @ (share @ mean)) @ effects.moves[named]
    if not np.allclose(effects.rows[named] @ (share @ mean), value):
        raise InputError(
            "Under this formula the effect of condition is the same in every phase. Give it once."
        )
    return _with(scenario, mean=mean)


def _is_named(term: TermRows, name: str, structure: Structure) -> bool:
    parameter, _, predictors = name.rpartition("~")
    named = parameter.strip() or structure.model.scale.name, set(map(str.strip, predictors.split(":")))
    return named == (term.parameter.name, set(term.term))


def _with_term(scenario: Scenario, term: TermRows, value: float) -> Scenario:
    structure, given, name = scenario.structure, scenario.parameters, term.parameter.name
    lacking = value - compared(structure, given, name, term.matrix, term.slopes)
    _, moves = of_term(term.term, structure.factors, steps, constant)
    cells = (lacking * structure.sd_of(term.slopes) @ moves).reshape(-1, len(structure.coding))
    trial_slope = next((each for each in term.slopes if each in structure.trial_slopes), "")
    change = cells @ np.linalg.pinv(structure.to_cells(name, trial_slope)).T  # (group, weight)
    if any(of_person := [slope in term.slopes for slope in structure.person_slopes]):
        return _with(scenario, slope=given["slope"] + np.reshape(of_person, (-1, 1, 1)) * change)
    if any(factor.name in term.term for factor in structure.design.between):
        return _with(scenario, group_effect=given["group_effect"] + change)
    return _with(scenario, mean=given["mean"] + change[0])


def _with(scenario: Scenario, **parameters: np.ndarray) -> Scenario:
    return replace(scenario, parameters={**scenario.parameters, **parameters})
