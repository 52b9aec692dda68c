"""Refuse a model whose effects the data cannot tell apart, and say which they are."""

from itertools import compress

import numpy as np

from oldnew.data.counts import Counts
from oldnew.data.design import joined
from oldnew.errors import InputError
from oldnew.models.conditional import of_participants
from oldnew.models.formula import Term
from oldnew.models.layout import Layout

FEWEST_PARTICIPANTS = 3
# Their correlations, and the time to sample them, grow with the square of this.
MOST_VARYING_WEIGHTS = 40
# Rounding gives an unidentified direction some 1e-12 of the usual information.
NO_INFORMATION = 1e-9


def check_participants(count: int) -> None:
    if count < FEWEST_PARTICIPANTS:
        raise InputError(
            f"A hierarchical model needs at least {FEWEST_PARTICIPANTS} participants; there are {count}."
        )


def check_identified(layout: Layout, counts: Counts) -> None:
    """The population's coefficients are identified if their Fisher information has full rank at some point."""
    structure, model = layout.structure, layout.structure.model
    if (varying := structure.varies.sum()) > MOST_VARYING_WEIGHTS:
        raise InputError(
            f"This model has {varying} weights for each participant, and the limit is {MOST_VARYING_WEIGHTS}. "
            "Merge levels, or let fewer terms vary, as in 'memory ~ a * b + (a | participant)'."
        )
    if not (lost := _unidentified(layout)):
        return
    _refuse_empty_cell(counts.select(layout.arrays["included"][: len(counts)] > 0))
    parameters = [name for name, term in lost if not term]
    if parameters and (model.family.tree or len(parameters) == len(lost)):
        remedy = "It may need a longer rating scale, or fewer terms"
        if model.family.tree:
            remedy = "Add a constraint on them that your theory supports, as in --equal A=B or --equal A=0.5"
        raise InputError(
            f"The {model.label} model is not identified: other values of {', '.join(parameters)} "
            f"would give the same probabilities of all answers. {remedy}."
        )
    effects = ", ".join(f"{':'.join(term)} on {name}" for name, term in lost if term)
    raise InputError(
        f"The design cannot identify the effects of {effects}: these predictors go together, or some of their "
        "combinations have no answers. Leave one out, or give a formula without their interaction."
    )


def _unidentified(layout: Layout) -> list[tuple[str, Term]]:
    """The parameter and the term of the coefficients that have a part in a direction with no information."""
    structure, total = layout.structure, _information(layout)
    spread = np.sqrt(np.diag(total).clip(NO_INFORMATION * np.diag(total).max()))
    sizes, directions = np.linalg.eigh(total / np.outer(spread, spread))
    involved = np.linalg.norm(directions[:, sizes < NO_INFORMATION], axis=1) > 0.01
    terms = [(each.parameter, each.term) for each in structure.weights]
    terms += [(structure.weights[shift.weight].parameter, shift.term) for shift in structure.shifts]
    return list(dict.fromkeys(compress(terms, involved)))


def _information(layout: Layout) -> np.ndarray:
    """About the weights' means and then the shifts, at an arbitrary point."""
    structure, arrays = layout.structure, layout.arrays
    size, included = len(structure.weights), arrays["included"]
    point = structure.typical_weights + np.random.default_rng(0).uniform(-0.4, 0.4, size)
    of_people = of_participants(layout, np.tile(point, (len(included), 1)), {}).information
    moved, predictors = [*range(size)], [included] * size
    for shift in structure.shifts:
        slope = arrays["slopes"][structure.person_slopes.index(shift.slope)] if shift.slope else 1
        moved.append(shift.weight)
        predictors.append(shift.groups @ arrays["in_group"] * slope * included)
    columns = np.array(predictors).T
    rows = [
        own @ (columns * of_people[:, weight, moved]) for weight, own in zip(moved, predictors, strict=True)
    ]
    return np.array(rows)


def _refuse_empty_cell(counts: Counts) -> None:
    for group in counts.group.unique():
        trials = counts.n_trials[(counts.group == group).to_numpy()].sum(axis=0)
        for status, *levels in counts.design.cells[trials == 0].to_numpy():
            where = joined(repr(label) if label else "" for label in (*levels, group))
            raise InputError(
                f"Nobody has an answer to {status} items{f' of {where}' if where else ''}, so the model is not "
                "identified. Leave that level out, merge it with another, or give a formula without the interaction."
            )
