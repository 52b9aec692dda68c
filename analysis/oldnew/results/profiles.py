"""Draws of what is reported: each group's cell values, its effects, and any contrast of cells.

All of them leave out study and category effects. They have a `group` dimension, which holds an empty label for
the whole population, then the fixed groups, or else a mixture's subgroups.
"""

from collections.abc import Mapping

import numpy as np
import xarray as xr
from scipy.special import expit

from oldnew.errors import InputError
from oldnew.inference.fit import Fit

OVERALL = ""


def subgroup_label(number: int) -> str:
    return f"subgroup {number}"


def group_weights(fit: Fit) -> xr.DataArray:
    """Mean weights by group. Fixed groups count equally towards the whole population and each subgroup."""
    posterior = fit.posterior
    if fit.model.population == "mixture":
        labels = [subgroup_label(number) for number in posterior["subgroup"].to_numpy()]
        return posterior["mean"].rename(subgroup="group").assign_coords(group=labels)
    overall = (posterior["mean"] * posterior["share"]).sum("subgroup")
    groups = [overall.expand_dims(group=[OVERALL], axis=2)]
    if "group_effect" in posterior:
        groups.append(overall + posterior["group_effect"])
    return xr.concat(groups, "group")


def memory_cells(fit: Fit, weights: xr.DataArray | None = None) -> xr.DataArray:
    """Memory by phase and condition, in log-odds or d'. By default for `group_weights`."""
    design = fit.counts.design
    rows = design.matrix[: design.n_old_cells].reshape(len(design.conditions), len(design.phases), -1)
    coordinates = {"phase": list(design.phases), "condition": list(design.conditions)}
    return _combine(
        fit, weights, xr.DataArray(rows.swapaxes(0, 1), coordinates, ("phase", "condition", "weight"))
    )


def bias_cells(fit: Fit, weights: xr.DataArray | None = None) -> xr.DataArray:
    """Response bias by condition, in log-odds or as the criterion. A shared pool's condition is empty."""
    design = fit.counts.design
    rows = design.matrix[design.n_old_cells :]
    return _combine(
        fit, weights, xr.DataArray(rows, {"condition": list(design.pools)}, ("condition", "weight"))
    )


def natural_scale(fit: Fit, values: xr.DataArray) -> xr.DataArray:
    """Log-odds as probabilities; d' and criteria as they are."""
    return expit(values) if fit.model.scale.log_odds else values


def condition_effects(cells: xr.DataArray) -> xr.DataArray:
    """Each condition less the first, from `memory_cells` or `bias_cells`."""
    return cells.isel(condition=slice(1, None)) - cells.isel(condition=0, drop=True)


def cell_contrast(fit: Fit, cells: Mapping[tuple[str, str], float]) -> xr.DataArray:
    """A weighted sum of memory over (phase, condition) cells, in log-odds or d'."""
    design = fit.counts.design
    if not cells or not np.isfinite(list(cells.values())).all():
        raise InputError("A contrast needs at least one cell, and a number for each.")
    for cell in cells:
        if not isinstance(cell, tuple) or len(cell) != 2:
            raise InputError(f"Name each cell as (phase, condition), not as {cell!r}.")
        for kind, level, levels in zip(
            ("phase", "condition"), cell, (design.phases, design.conditions), strict=True
        ):
            if level not in levels:
                raise InputError(
                    f"There is no {kind} {level!r}. The {kind}s are: {', '.join(map(repr, levels))}."
                )
    memory = memory_cells(fit)
    terms = [
        weight * memory.sel(phase=phase, condition=condition, drop=True)
        for (phase, condition), weight in cells.items()
    ]
    return sum(terms[1:], terms[0])


def _combine(fit: Fit, weights: xr.DataArray | None, rows: xr.DataArray) -> xr.DataArray:
    return xr.dot(group_weights(fit) if weights is None else weights, rows, dim="weight")
