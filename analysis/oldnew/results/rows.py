"""Labelled comparisons of cells, as the summary, the participants' table and the curves report them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from oldnew.data.design import Design, Factor, joined
from oldnew.models.coding import Matrix, Rows, average, crossed, differences, each_level, of_term
from oldnew.models.family import KINDS, Parameter
from oldnew.models.formula import Term
from oldnew.models.structure import Structure


class Comparisons(NamedTuple):
    """`matrix` is (comparison, cell of the first tree), and `labels` has a column for each factor within people."""

    quantity: str
    parameter: Parameter
    factor: str
    labels: pd.DataFrame
    matrix: Matrix


def over_cells(design: Design, taken: Mapping[str, Callable[[Factor], Rows]]) -> tuple[pd.DataFrame, Matrix]:
    """Rows that take this of each named factor, and average over the others. The design's first changes slowest."""
    parts = [taken.get(factor.name, average)(factor) for factor in design.within]
    labels, matrix = crossed(parts)
    table = pd.DataFrame(labels, range(len(labels)), [factor.name for factor in design.within])
    places = {
        factor.name: table[factor.name].map(part[0].index)
        for factor, part in zip(design.within, parts, strict=True)
    }
    order = np.lexsort(
        [table.index, *(places[each.name] for each in reversed(design.factors) if each.name in places)]
    )
    return table.iloc[order].reset_index(drop=True), matrix[order]


class Level(NamedTuple):
    """A quantity's `values`, as (..., person or group, row), and those before the link is undone."""

    quantity: str
    labels: pd.DataFrame
    matrix: Matrix
    values: np.ndarray
    on_link: np.ndarray
    higher: str = ""


def levels(structure: Structure, weights: np.ndarray) -> Iterator[Level]:
    """For weights as (..., person or group, weight): each parameter in each cell, and what the family derives."""
    design = structure.design
    grids = structure.as_grids(structure.matrix @ weights.mT)
    grid = {name: grids[name, ""] for name in structure.parameters}
    kinds, (*draws, people, _) = len(structure.coding) // design.n_pools, weights.shape

    def level(
        quantity: str, values: np.ndarray, shown: Sequence[Factor], parameter: Parameter | None
    ) -> Level:
        labels, matrix = over_cells(design, {factor.name: each_level for factor in shown})
        cells = np.broadcast_to(values[..., 0, :], (*draws, design.n_pools, kinds, people))
        on_link = (matrix @ cells.reshape(*draws, -1, people)).mT
        if parameter is None:
            return Level(quantity, labels, matrix, on_link, on_link)
        return Level(quantity, labels, matrix, parameter.link.inverse(on_link), on_link, parameter.higher)

    for name, parameter in structure.parameters.items():
        varies = parameter.crossed or grid[name].shape[-4:-2] != (1, 1)
        shown = (design.within if parameter.by_kind else design.scoped("within")) if varies else ()
        yield level(parameter.quantity, grid[name], shown, parameter)
    for name, parameter in structure.parameters.items():
        if name == "memory" or (parameter.profile and len(structure.coding) > 1):
            yield level(f"overall_{parameter.quantity}", grid[name], (), parameter)
    for quantity, values in _derived(structure, grid).items():
        shown = design.within if values.shape[KINDS] == kinds else design.scoped("within")
        yield level(quantity, values, shown, None)


def is_of_one_scale(quantity: str, design: Design) -> bool:
    """Whether it concerns one rating scale only, as a threshold does."""
    return any(quantity.endswith(f"_of_{scale}") for scale in design.scales)


def _derived(structure: Structure, grid: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """The family's further quantities. One that differs between rating scales is named for each."""
    family, by_scale = structure.model.family, {}
    for scale in structure.design.scales or (0,):
        of_old = grid | dict(family.derive("old", **family.arguments(grid, scale)))
        by_scale[scale] = family.quantities(**family.arguments(of_old, scale))
    derived = {}
    for scale, quantities in by_scale.items():
        for name, values in quantities.items():
            same = all(np.array_equal(others.get(name, values), values) for others in by_scale.values())
            derived[name if same else f"{name}_of_{scale}"] = values
    return derived


def effect_name(factor: str, parameter: Parameter) -> str:
    if parameter.name == "memory":
        return f"{factor}_effect"
    if parameter.name == "bias":
        return "bias_effect" if factor == "condition" else f"{factor}_bias_effect"
    return f"{factor}_effect_on_{parameter.name}"


def level_less_reference(factor: Factor) -> Rows:
    return list(factor.levels[1:]), differences(factor)[1]


def simple_effects(structure: Structure) -> Iterator[Comparisons]:
    """Each factor within participants, averaged over the others; but the effect of condition phase by phase."""
    design = structure.design
    for name, parameter in structure.parameters.items():
        named = {predictor for term in structure.formulas[name].terms for predictor in term}
        for factor in sorted(design.within, key=lambda factor: factor.name != "condition"):
            if factor.name in named and len(factor.levels) > 1:
                by_phase = {"phase": each_level} if factor.name == "condition" and parameter.by_kind else {}
                rows = over_cells(design, {**by_phase, factor.name: level_less_reference})
                yield Comparisons(effect_name(factor.name, parameter), parameter, factor.name, *rows)


def memory_rows(structure: Structure) -> pd.DataFrame:
    """Overall memory and its `simple_effects`, by a label `weight`.

    Each has its `parameter`, its `factor`, which is empty for a level, and its `row` over the weights.
    """
    design, found = structure.design, {}
    effects = sorted(simple_effects(structure), key=lambda effect: effect.factor != "phase")
    for name in (name for name, parameter in structure.parameters.items() if parameter.profile):
        cells, prefix = structure.to_cells(name), "" if name == "memory" else f"{name}: "
        found[name] = (name, "", cells.mean(axis=0))
        for effect in (each for each in effects if each.parameter.name == name):
            factor = next(each for each in design.within if each.name == effect.factor)
            against = dict(zip(factor.levels[1:], differences(factor)[0], strict=True))
            for labels, row in zip(effect.labels.to_dict("records"), effect.matrix, strict=True):
                label = prefix + joined([against[labels.pop(factor.name)], *labels.values()])
                found[f"{factor.name}: {label}" if label in found else label] = name, factor.name, row @ cells
    table = pd.DataFrame.from_dict(found, "index", columns=["parameter", "factor", "row"])
    return table.rename_axis("weight")


class TermRows(NamedTuple):
    """A main effect, an interaction or a slope. `matrix` is (contrast, group and cell), the cells changing fastest."""

    parameter: Parameter
    term: Term
    contrasts: list[str]
    matrix: Matrix
    slopes: tuple[str, ...]


def term_rows(structure: Structure) -> Iterator[TermRows]:
    """Every term of every formula, but the intercepts."""
    for name, parameter in structure.parameters.items():
        for term in structure.formulas[name].terms[1:]:
            taken, matrix = of_term(term, structure.factors, differences, average)
            contrasts = [" × ".join(row.get(each, f"per unit of {each}") for each in term) for row in taken]
            slopes = tuple(each for each in term if each in structure.standards)
            yield TermRows(parameter, term, contrasts, matrix, slopes)
