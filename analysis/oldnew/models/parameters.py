"""The population's parameters as numbers, and what follows from them for participants and items."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from oldnew.models.layout import Layout
from oldnew.models.maths import Array
from oldnew.models.structure import Structure

# Arrays under the names in `DIMENSIONS`, with any number of leading axes for draws. Where particular items are
# meant, there is also `item_effect`, as (item, part).
Parameters = Mapping[str, Array]

DIMENSIONS = {
    "mean": ("subgroup", "weight"),
    "share": ("subgroup",),
    "sd": ("weight",),
    "correlation": ("weight", "other_weight"),
    "study_sd": ("weight",),
    "study_effect": ("study", "weight"),
    "category_effect": ("part",),
    "group_effect": ("group", "weight"),
    "slope": ("predictor", "group", "weight"),
    "item_sd": ("item_part",),
    "item_correlation": ("item_part", "other_item_part"),
    "curve": ("knot", "weight"),
    "length_scale": (),
    "amplitude": (),
}


def covariance(parameters: Parameters, of: str = "") -> NDArray[np.float64]:
    """The covariance of the weights within a subgroup or, with `of` ``item_``, of the items' effects."""
    sd = parameters[f"{of}sd"]
    return sd[..., :, None] * parameters[f"{of}correlation"] * sd[..., None, :]


def square_root(spread: NDArray[np.float64]) -> NDArray[np.float64]:
    """Unlike a Cholesky factor, this root of a covariance exists where an SD is zero."""
    values, vectors = np.linalg.eigh(spread)
    return vectors * np.sqrt(values.clip(0))[..., None, :] @ vectors.mT


def overall_moments(parameters: Parameters) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The mean and the covariance of the weights over all subgroups."""
    share = parameters["share"][..., None]
    mean = (share * parameters["mean"]).sum(axis=-2)
    offsets = parameters["mean"] - mean[..., None, :]
    return mean, covariance(parameters) + (share * offsets).mT @ offsets


def nuisance_shift(effects: Parameters, layout: Layout) -> Array:
    """What study and category add to each participant's weights, as (..., weight, participant).

    Takes PyTensor tensors, or NumPy arrays with draws in their leading axes.
    """
    structure, arrays, shift = layout.structure, layout.arrays, 0
    if "in_study" in arrays:
        shift += effects["study_effect"].mT @ arrays["in_study"]
    if "category_code" in arrays:
        of_part = np.array([structure.of_parameter(part) for part in structure.parts], float).T
        shift += of_part @ effects["category_effect"][..., None] * arrays["category_code"]
    return shift


def predicted_shift(effects: Parameters, layout: Layout) -> Array:
    """What fixed groups, slopes and curves add, in the same form."""
    arrays, shift = layout.arrays, 0
    if "group_effect" in effects:
        shift += effects["group_effect"].mT @ arrays["in_group"]
    for position in range(len(layout.structure.person_slopes)):
        shift += effects["slope"][..., position, :, :].mT @ (arrays["in_group"] * arrays["slopes"][position])
    if "basis" in arrays:
        shift += effects["curve"].mT @ arrays["basis"]
    return shift


def expected_weights(parameters: Parameters, layout: Layout) -> NDArray[np.float64]:
    """Each participant's mean in each subgroup, as (..., subgroup, weight, participant)."""
    shift = nuisance_shift(parameters, layout) + predicted_shift(parameters, layout)
    everyone = np.zeros((1, len(layout.arrays["included"])))
    return parameters["mean"][..., None] + (shift + everyone)[..., None, :, :]


def pick(options: Array, chances: NDArray[np.float64], rng: np.random.Generator) -> Array:
    """One subgroup's weights for each participant.

    `options` is (..., subgroup, weight, participant) and `chances` is (..., subgroup, participant).
    """
    if options.shape[-3] == 1:
        return options[..., 0, :, :]
    shape = (*options.shape[:-3], 1, options.shape[-1])
    chosen = (rng.random(shape) > chances.cumsum(axis=-2)[..., :-1, :]).sum(axis=-2)
    return np.take_along_axis(options, chosen[..., None, None, :], axis=-3)[..., 0, :, :]


def between_effects(structure: Structure, coefficients: Array) -> dict[str, Array]:
    """`group_effect` and `slope`, from the coefficients of `Structure.shifts` as (..., shift)."""
    groups = np.array([shift.groups for shift in structure.shifts]).T
    weights = np.eye(len(structure.weights))[[shift.weight for shift in structure.shifts]]
    masks = np.array(
        [[shift.slope == name for shift in structure.shifts] for name in ["", *structure.person_slopes]]
    )
    effects = (masks[:, None] * groups * coefficients[..., None, None, :]) @ weights
    named = {"group_effect": effects[..., 0, :, :]} if len(groups) > 1 else {}
    return named | ({"slope": effects[..., 1:, :, :]} if structure.person_slopes else {})
