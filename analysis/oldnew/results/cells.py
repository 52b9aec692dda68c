"""Draws of each group's mean weights, and of what weights give in each cell, without study and category effects."""

import numpy as np
import xarray as xr

from oldnew.errors import InputError
from oldnew.inference.fit import Fit
from oldnew.inference.labelling import axes, by_factor
from oldnew.models.family import Parameter
from oldnew.models.parameters import Parameters
from oldnew.models.structure import Structure

EVERYONE = ""
CATEGORY = "category"


def subgroup_label(number: int) -> str:
    return f"subgroup {number}"


def mean_weights(parameters: Parameters, *, by_subgroup: bool = False) -> np.ndarray:
    """(..., group, weight): for each subgroup, or else for each fixed group. Without those there is one."""
    if by_subgroup:
        return parameters["mean"]
    return parameters["share"][..., None, :] @ parameters["mean"] + parameters.get("group_effect", 0)


def change_in_weights(structure: Structure, parameters: Parameters, predictor: str) -> np.ndarray:
    """(..., group, weight): per SD of a slope of the person, or from the first `CATEGORY` to the second."""
    if predictor != CATEGORY:
        return parameters["slope"][..., structure.person_slopes.index(predictor), :, :]
    intercepts = np.array(structure.parts)[:, None] == np.array(structure.labels)
    return parameters["category_effect"][..., None, :] @ intercepts


def group_weights(fit: Fit) -> xr.DataArray:
    """Mean weights by `group`: a mixture's subgroups, or else everyone, with an empty label, and any fixed groups.

    Fixed groups count equally towards everyone, and towards each subgroup.
    """
    posterior = fit.posterior
    if fit.model.population.has_subgroups:
        labels = [subgroup_label(number) for number in posterior["subgroup"].to_numpy()]
        return posterior["mean"].rename(subgroup="group").assign_coords(group=labels)
    overall = (posterior["mean"] * posterior["share"]).sum("subgroup")
    groups = [overall.expand_dims(group=[EVERYONE], axis=2)]
    if "group_effect" in posterior:
        groups.append(overall + posterior["group_effect"])
    return xr.concat(groups, "group")


def parameter_of(fit: Fit, name: str | None) -> Parameter:
    """By its name in a formula or in the summary; by default the first."""
    parameters = fit.structure.parameters
    known = {each.quantity: each for each in parameters.values()} | parameters
    if name is not None and name not in known:
        raise InputError(
            f"The {fit.model.label} model has no parameter {name!r}. It has: {', '.join(parameters)}."
        )
    return fit.model.scale if name is None else known[name]


def cell_values(fit: Fit, parameter: str | None = None, weights: xr.DataArray | None = None) -> xr.DataArray:
    """A parameter on its link's scale, with a dimension for each factor. By default for `group_weights`."""
    design, name = fit.counts.design, parameter_of(fit, parameter).name
    given = (group_weights(fit) if weights is None else weights).transpose(..., "weight")
    values = by_factor(design, given.to_numpy() @ fit.structure.to_cells(name).T)
    levels = {factor.name: list(factor.levels) for factor in axes(design)}
    return xr.DataArray(values, dict(given.drop_vars("weight").coords) | levels, (*given.dims[:-1], *levels))
