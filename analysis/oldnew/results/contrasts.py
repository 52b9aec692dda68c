"""Any contrast of cells, in each group and between the groups."""

from collections.abc import Mapping
from math import isfinite
from numbers import Real

import numpy as np
import pandas as pd

from oldnew.data.design import Design, crossing
from oldnew.errors import InputError
from oldnew.inference.fit import Fit
from oldnew.inference.labelling import axes
from oldnew.models.coding import Matrix
from oldnew.results.cells import group_weights, parameter_of
from oldnew.results.decisions import USUAL, Rules
from oldnew.results.estimates import Rope
from oldnew.results.judging import Judge
from oldnew.results.summary import group_rows

Cells = Mapping[tuple[str, ...], float] | Mapping[str, float]
CONTRAST_COLUMNS = [
    *("group", "mean", "lower", "upper", "pr_positive", "pr_rope"),
    *("mcse", "ess", "r_hat", "decision", "higher_means"),
]


def contrast_estimates(
    fit: Fit, cells: Cells, rules: Rules = USUAL, *, parameter: str | None = None, rope: Rope = None
) -> pd.DataFrame:
    """A weighted sum of a parameter on its link's scale: a row for each group, and for each difference of groups."""
    each, differences = group_rows(group_weights(fit)["group"].to_numpy().tolist())
    rows = np.kron([*each.values(), *differences.values()], contrast_row(cells, fit.counts.design))
    judge = Judge(fit, rules, by_subgroup=fit.model.population.has_subgroups)
    chosen = parameter_of(fit, parameter)
    table = judge.estimates(chosen, rows, rope=_checked(rope)).assign(group=[*each, *differences])
    # As in the summary, what the model holds at zero has no row: it would read as a negligible effect.
    if not (estimated := table["sd"] > 1e-12).any():
        formula = fit.structure.formulas[chosen.name]
        raise InputError(f"This contrast is zero whatever the data, as the model has {formula}.")
    return table[estimated].reset_index(drop=True)


def _checked(rope: Rope) -> Rope:
    if not isinstance(rope, tuple):
        return USUAL.changed(rope=rope).rope
    if len(rope) != 2 or not all(isinstance(end, Real) for end in rope) or not rope[0] < rope[1]:
        raise InputError(f"The ROPE is given as its half-width, or as (lower, upper), not as {rope!r}.")
    return rope


def contrast_row(cells: Cells, design: Design) -> Matrix:
    """The weight of each cell. A name that leaves out some factors stands for the mean of its cells.

    Examples
    --------
    >>> contrast_row({"late": 1, ("early", "a"): -1}, Design.of(["early", "late"], ["a", "b"])).tolist()
    [-1.0, 0.5, 0.0, 0.5]
    """
    if not isinstance(cells, Mapping) or not all(isinstance(weight, Real) for weight in cells.values()):
        raise InputError(
            "Give a contrast as a number for each cell, as in {('post', 'CS+'): 1, ('post', 'CS-'): -1}."
        )
    if not cells or not all(map(isfinite, cells.values())):
        raise InputError("A contrast needs at least one cell, and a number for each.")
    table = crossing(design.within)
    row = np.zeros(len(table))
    for name, weight in cells.items():
        named = np.ones(len(table), bool)
        for factor, level in _levels(name, design).items():
            named &= (table[factor] == level).to_numpy() if factor in table else True
        row += weight * named / named.sum()
    return row


def _levels(name: str | tuple[str, ...], design: Design) -> dict[str, str]:
    """A level for every factor goes by position. With fewer, each must belong to one factor alone."""
    factors, labels = axes(design), name if isinstance(name, tuple) else (name,)
    whole, chosen = isinstance(name, tuple) and len(labels) == len(factors), {}
    for place, label in enumerate(map(str, labels)):
        among = factors[place : place + 1] if whole else factors
        owners = [factor.name for factor in among if label in factor.levels]
        if not any(label in factor.levels for factor in factors):
            valid = ", ".join(repr(level) for factor in among for level in factor.levels if level or whole)
            sought = " or ".join(factor.name for factor in among) or "cell"
            raise InputError(f"There is no {sought} {label!r}. This design has: {valid or 'none'}.")
        if len(owners) != 1 or owners[0] in chosen:
            order = ", ".join(factor.name for factor in factors)
            raise InputError(f"{name!r} does not say which cells are meant. Name each cell as ({order}).")
        chosen[owners[0]] = label
    return chosen
