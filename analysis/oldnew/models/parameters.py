"""The population's parameters as numbers, and what follows from them for participants."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oldnew.data.design import Design
from oldnew.models.layout import Arrays, nuisance_shift, predicted_shift

# Arrays under these names, with any number of leading axes for draws.
Parameters = Mapping[str, Any]

DIMENSIONS = {
    "mean": ("subgroup", "weight"),
    "share": ("subgroup",),
    "sd": ("weight",),
    "correlation": ("weight", "other_weight"),
    "study_sd": ("weight",),
    "study_effect": ("study", "weight"),
    "category_effect": ("part",),
    "group_effect": ("group", "weight"),
    "curve": ("knot", "weight"),
    "length_scale": (),
    "amplitude": (),
}


def covariance(parameters: Parameters) -> NDArray[np.float64]:
    """The covariance of the weights within a subgroup."""
    sd = parameters["sd"]
    return sd[..., :, None] * parameters["correlation"] * sd[..., None, :]


def overall_moments(parameters: Parameters) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The mean and the covariance of the weights over all subgroups."""
    share = parameters["share"][..., None]
    mean = (share * parameters["mean"]).sum(axis=-2)
    offsets = parameters["mean"] - mean[..., None, :]
    return mean, covariance(parameters) + (share * offsets).mT @ offsets


def expected_weights(parameters: Parameters, data: Arrays, design: Design) -> NDArray[np.float64]:
    """Each participant's mean in each subgroup, as (..., subgroup, weight, participant)."""
    shift = nuisance_shift(parameters, data, design) + predicted_shift(parameters, data)
    return parameters["mean"][..., None] + (shift + np.zeros_like(data["n_trials"]))[..., None, :, :]


def pick(options: NDArray[Any], chances: NDArray[np.float64], rng: np.random.Generator) -> NDArray[Any]:
    """One subgroup's weights for each participant.

    `options` is (..., subgroup, weight, participant) and `chances` is (..., subgroup, participant).
    """
    shape = (*options.shape[:-3], 1, options.shape[-1])
    chosen = (rng.random(shape) > chances.cumsum(axis=-2)[..., :-1, :]).sum(axis=-2)
    return np.take_along_axis(options, chosen[..., None, None, :], axis=-3)[..., 0, :, :]
