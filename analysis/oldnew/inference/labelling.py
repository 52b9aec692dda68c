"""Draws as labelled arrays, under the names that ArviZ shows."""

from collections.abc import Mapping

import numpy as np
import xarray as xr

from oldnew.data.design import Design, Factor, crossing, joined
from oldnew.inference.task import Task
from oldnew.models.parameters import DIMENSIONS, Parameters

DRAW = ("chain", "draw")


def axes(design: Design) -> tuple[Factor, ...]:
    """The dimensions of the cells. A design with no factors but phase and condition always has both."""
    within = tuple(factor for factor in design.factors if factor.scope != "between")
    if {factor.name for factor in within} - {"phase", "condition"} or (
        len(design.factors) > len(within)
        and any(factor.name in ("phase", "condition") for factor in design.between)
    ):
        return within
    stated = {factor.name: factor for factor in within}
    return tuple(stated.get(name, Factor(name, ("",))) for name in ("phase", "condition"))


def by_factor(design: Design, cells: np.ndarray) -> np.ndarray:
    """From (..., cell of the first tree) to an array whose last dimensions are `axes`."""
    names, lead = [factor.name for factor in reversed(design.within)], cells.ndim - 1
    absent = [factor.name for factor in axes(design) if factor.name not in names]
    sizes = [len(factor.levels) for factor in reversed(design.within)] + [1] * len(absent)
    order = [lead + (names + absent).index(factor.name) for factor in axes(design)]
    return cells.reshape(*cells.shape[:-1], *sizes).transpose(*range(lead), *order)


def posterior_dataset(task: Task, draws: Parameters) -> xr.Dataset:
    """The population's parameters, and the value in each cell of those that factors act on."""
    structure, design = task.structure, task.counts.design
    variables = {name: (DRAW + DIMENSIONS[name], values) for name, values in draws.items()}
    taken = {*variables, *(dimension for dimensions, _ in variables.values() for dimension in dimensions)}
    for name in structure.parts:
        parameter = structure.parameters[name]
        cells = parameter.link.inverse(draws["mean"] @ structure.to_cells(name).T)
        if parameter.quantity in taken | {factor.name for factor in axes(design)} | {"pool"}:
            continue
        if parameter.profile:
            dimensions, cells = tuple(factor.name for factor in axes(design)), by_factor(design, cells)
        else:
            dimensions, cells = ("pool",), cells[..., :: cells.shape[-1] // design.n_pools]
        variables[parameter.quantity] = ((*DRAW, "subgroup", *dimensions), cells)
    posterior = labelled(task, variables)
    for parameter in structure.parameters.values():
        if parameter.higher and parameter.quantity in posterior:
            posterior[parameter.quantity].attrs["higher_means"] = parameter.higher
    return posterior


def labelled(task: Task, variables: Mapping[str, tuple[tuple[str, ...], np.ndarray]]) -> xr.Dataset:
    counts, design, structure = task.counts, task.counts.design, task.structure
    labels = {factor.name: list(factor.levels) for factor in axes(design)} | {
        "participant": list(counts.participants.index),
        "weight": structure.labels,
        "other_weight": structure.labels,
        "pool": list(map(joined, crossing(design.scoped("within")).to_numpy())),
        "study": list(counts.studies),
        "group": list(design.groups or [""]),
        "predictor": structure.person_slopes,
        "part": structure.parts,
        "item_part": structure.item_parts,
        "other_item_part": structure.item_parts,
    }
    dataset = xr.Dataset(variables)
    numbers = {name: np.arange(size) + (name == "subgroup") for name, size in dataset.sizes.items()}
    return dataset.assign_coords(numbers | {name: labels[name] for name in labels if name in dataset.dims})
