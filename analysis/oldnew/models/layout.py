"""The data as the arrays that the models take. Participants are always the last axis."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oldnew.data.counts import Counts
from oldnew.data.design import Design
from oldnew.models.basis import Basis

Arrays = dict[str, NDArray[np.float64]]

PADDING = 16


def lay_out(counts: Counts, covariates: pd.DataFrame | None = None) -> Arrays:
    """The counts and their predictors. A predictor that does not vary is left out, and so is its effect."""
    data: dict[str, Any] = {"n_old": counts.n_old.T, "n_trials": counts.n_trials.T}
    for factor, levels in (("study", counts.studies), ("group", counts.groups)):
        if len(levels) > 1:
            data[f"in_{factor}"] = np.array(levels)[:, None] == counts.participants[factor].to_numpy(str)
    if (code := counts.category_code) is not None:
        data["category_code"] = counts.design.contrasts @ code.T
    if covariates is not None:
        basis = Basis.of(covariates)
        data |= {
            "basis": basis.shape_at(covariates),
            "knot_distance": basis.distances,
            "knot_split": basis.split,
        }
    return {name: np.ascontiguousarray(values, dtype=float) for name, values in data.items()}


def nuisance_shift(effects: Mapping[str, Any], data: Mapping[str, Any], design: Design) -> Any:
    """What study and category add to each participant's weights, as (..., weight, participant).

    Takes PyTensor tensors, or NumPy arrays with draws in their leading axes.
    """
    shift = 0
    if "in_study" in data:
        shift += effects["study_effect"].mT @ data["in_study"]
    if "category_code" in data:
        part = (np.arange(design.n_cells) >= design.n_old_cells).astype(int)
        shift += effects["category_effect"][..., part][..., None] * data["category_code"]
    return shift


def predicted_shift(effects: Mapping[str, Any], data: Mapping[str, Any]) -> Any:
    """What fixed groups and covariates add, in the same form."""
    shift = 0
    if "in_group" in data:
        shift += effects["group_effect"].mT @ data["in_group"]
    if "basis" in data:
        shift += effects["curve"].mT @ data["basis"]
    return shift


def pad(data: Arrays) -> Arrays:
    """Add participants with no trials up to a round number, so that similar data sets share a compilation."""
    extra = -data["n_trials"].shape[1] % PADDING
    return {
        name: values
        if name.startswith("knot_")
        else np.pad(values, [(0, 0)] * (values.ndim - 1) + [(0, extra)])
        for name, values in data.items()
    }
