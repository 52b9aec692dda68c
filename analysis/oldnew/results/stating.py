"""A scenario with the means and effects that a planner states."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from scipy.optimize import brentq

from oldnew.errors import InputError
from oldnew.models.coding import Matrix, constant, each_level, of_term, steps
from oldnew.models.parameters import covariance
from oldnew.models.structure import Structure
from oldnew.results.judging import compared
from oldnew.results.rows import TermRows, over_cells, simple_effects, term_rows
from oldnew.results.scenario import Scenario


def with_means(scenario: Scenario, means: Mapping[str, float]) -> Scenario:
    """Grand means by the parameter's name, with its link undone: a probability for one that is a probability."""
    structure, mean = scenario.structure, scenario.parameters["mean"].copy()
    for name, value in means.items():
        if name not in structure.parameters:
            raise InputError(
                f"The {structure.model.label} model has no {name}. It has: {', '.join(structure.parameters)}."
            )
        inverse, place = structure.parameters[name].link.inverse, structure.labels.index(name)
        if not inverse(-8.0) < value < inverse(8.0):
            bounds = (
                "0 and 1, as it is a probability,"
                if structure.parameters[name].link.probability
                else f"{inverse(-8.0):.0f} and {inverse(8.0):,.0f},"
            )
            raise InputError(f"In this model {name} lies between {bounds} not at {value}.")
        wanted = brentq(lambda at: inverse(at) - value, -8, 8)  # noqa: B023
        mean[:, place] += wanted - scenario.parameters["share"] @ mean[:, place]
    return replace(scenario, parameters={**scenario.parameters, "mean": mean})


def with_effects(scenario: Scenario, effects: Mapping[str, float]) -> Scenario:
    """Effects on the link's scale. The more specific name wins.

    A condition effect is named by its phase, by its condition, or as ``phase:condition``; "" names them all. Any
    other effect is named by its term, as in ``depth:delay``, after ``bias~`` or the like if it is not on memory.
    """
    if not np.isfinite(list(effects.values())).all():
        raise InputError("Effects must be finite numbers.")
    structure = scenario.structure
    names, rows, moves = _condition_effects(structure)
    terms = {f"{each.parameter.name}~{':'.join(each.term)}": each for each in term_rows(structure)}
    for name, value in sorted(effects.items(), key=lambda effect: (bool(effect[0]), ":" in effect[0])):
        term = terms.get(name.replace(" ~ ", "~")) or terms.get(f"{structure.model.scale.name}~{name}")
        if named := [place for place, own in enumerate(names) if name in own]:
            mean = scenario.parameters["mean"]
            change = (value - rows[named] @ (scenario.parameters["share"] @ mean)) @ moves[named]
            scenario = replace(scenario, parameters={**scenario.parameters, "mean": mean + change})
        elif term:
            scenario = _with_term(scenario, term, value)
        else:
            valid = [*(label for own in names for label in own[1:3] if label), *terms]
            raise InputError(
                f"There is no effect for {name!r}. There are effects for: {', '.join(dict.fromkeys(valid)) or 'none'}."
            )
    return scenario


def with_effect_sd(scenario: Scenario, sd: float) -> Scenario:
    """That SD over participants for each condition effect, with its correlations as they were."""
    if not 0 <= sd < np.inf:
        raise InputError("The SD of the effects must be a finite number, and cannot be negative.")
    (_, rows, moves), spread = _condition_effects(scenario.structure), covariance(scenario.parameters)
    present = np.sqrt(np.diag(rows @ spread @ rows.T))
    scaling = np.eye(len(spread)) + moves.T * (sd / present.clip(1e-12) - 1) @ rows
    spread = scaling @ spread @ scaling.T
    sds = np.sqrt(np.diag(spread).clip(0))
    correlation = np.where(np.eye(len(sds)), 1, spread / np.outer(sds, sds).clip(1e-12))
    return replace(scenario, parameters={**scenario.parameters, "sd": sds, "correlation": correlation})


def _condition_effects(structure: Structure) -> tuple[list[tuple[str, ...]], Matrix, Matrix]:
    """The names of each, its row over the weights, and the change in the weights that raises it alone by one.

    In a design with no conditions, they are the main effects of the other factors within participants but phase.
    """
    memory = structure.model.scale.name
    effects = [
        each for each in simple_effects(structure) if each.parameter.name == memory and each.factor != "phase"
    ]
    effects = [each for each in effects if each.factor == "condition"] or effects
    cells, names, rows, moves = structure.to_cells(memory), [], [], []
    for effect in effects:
        by_phase = "phase" in effect.labels and (effect.labels["phase"] != "").any()
        taken = {each.name: constant for each in structure.design.within} | {effect.factor: steps}
        rows += list(effect.matrix @ cells)
        moves += list(
            over_cells(structure.design, taken | ({"phase": each_level} if by_phase else {}))[1]
            @ np.linalg.pinv(cells).T
        )
        for labels in effect.labels.to_dict("records"):
            phase, level = labels.get("phase", ""), labels[effect.factor]
            names.append(("", phase, level, f"{phase}:{level}"))
    return names, np.reshape(rows, (-1, cells.shape[1])), np.reshape(moves, (-1, cells.shape[1]))


def _with_term(scenario: Scenario, term: TermRows, value: float) -> Scenario:
    structure, parameters, name = scenario.structure, dict(scenario.parameters), term.parameter.name
    present = compared(structure, parameters, name, term.matrix, term.slopes)
    factors = structure.design.within + (structure.design.between if structure.shifts else ())
    cells = ((value - present) * structure.sd_of(term.slopes)) @ of_term(term.term, factors, steps, constant)[
        1
    ]
    trial_slope = "".join(set(term.slopes) & set(structure.trial_slopes))
    change = (
        cells.reshape(-1, len(structure.coding)) @ np.linalg.pinv(structure.to_cells(name, trial_slope)).T
    )
    if (
        of_person := [slope in term.slopes for slope in structure.person_slopes]
        if set(term.slopes) - {trial_slope}
        else None
    ):
        parameters["slope"] = parameters["slope"] + np.reshape(of_person, (-1, 1, 1)) * change
    elif any(factor.name in term.term for factor in structure.design.between):
        parameters["group_effect"] = parameters["group_effect"] + change
    else:
        parameters["mean"] = parameters["mean"] + change[0]
    return replace(scenario, parameters=parameters)
