"""The values that Stan's parameters have at a point of the PyMC model."""

from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import logit

from oldnew.inference.task import Task
from oldnew.models.basis import matern32
from oldnew.models.graphs.populations import KERNEL_JITTER
from oldnew.models.layout import Arrays
from stan.cases import BIAS, MEMORY
from stan.default_models import Case


class Parameter(NamedTuple):
    """A value, and the unconstrained numbers that Stan holds it as (Reference Manual, Constraint Transforms)."""

    value: Any
    free: Any


def recognition_parameters(
    task: Task, data: dict[str, Any], values: Arrays, group: np.ndarray
) -> dict[str, Parameter]:
    """`values` are PyMC's named quantities, `data` is Stan's, and `group` is each participant's subgroup."""
    model, sd, mean = task.model, values["sd"], values["mean"]
    root = np.linalg.cholesky(values["correlation"])
    parameters = {
        "bias_mean": _real(mean[0, BIAS]),
        "bias_sd": _positive(sd[BIAS]),
        "bias_L": _correlation_root(root[BIAS, BIAS]),
        "study_sd": _bounded(values["study_sd"], **model.priors["study_sd"].arguments),
        "study_z": _real((values["study_effect"] / values["study_sd"]).T),
        "category_effect": _real(values["category_effect"]),
        "memory_sd": _positive(sd[0] if model.population.has_curves else sd[MEMORY]),
    }
    expected = mean[group].T + values["study_effect"][np.array(data["study"]) - 1].T
    if task.structure.basis is not None:
        curve = np.linalg.solve(task.structure.basis.split, np.vstack([values["curve"], mean[0]]))[:, MEMORY]
        expected[MEMORY] += curve.T @ data["interpolation"] - mean[0, MEMORY, None]
        kernel = matern32(cdist(data["knots"], data["knots"]) / values["length_scale"])
        kernel_root = values["amplitude"] * np.linalg.cholesky(kernel + KERNEL_JITTER * np.eye(data["K"]))
        parameters["curve_z"] = _real(np.linalg.solve(kernel_root, curve).T)
        parameters |= {name: _positive(values[name]) for name in ("length_scale", "amplitude")}
    elif model.population.has_subgroups:
        parameters["share"] = _bounded(values["share"][0], 0, 1)
        parameters["sorted_mean"] = _ordered_pairs(np.sort(mean[:, MEMORY].T))
    else:
        parameters["memory_mean"] = _real(mean[0, MEMORY])
        parameters["memory_L"] = _correlation_root(root[MEMORY, MEMORY])
    # PyMC's weights hold the category effect, which Stan adds to the cells.
    category = np.vstack([data["old_category"], data["new_category"]])
    expected += np.linalg.solve(
        task.structure.matrix, values["category_effect"].repeat([6, 2])[:, None] * category
    )
    weights = values["component_weights"][group, :, np.arange(len(group))].T
    z = np.linalg.solve(sd[:, None] * root, weights - expected)
    return parameters | {"memory_z": _real(z[MEMORY]), "bias_z": _real(z[BIAS])}


def default_parameters(case: Case, values: Arrays) -> dict[str, Parameter]:
    order = [case.task.structure.labels.index(label) for label in case.labels]
    pairs, mean = np.ix_(order, order), values["mean"][0, order]
    deviations = values["component_weights"][0, order] - mean[:, None]
    parameters = {"mu": _real(mean)} | _correlated(
        deviations, values["sd"][order], values["correlation"][pairs]
    )
    if "item_effect" in values:
        of_items = values["item_effect"].T[order], values["item_sd"][order], values["item_correlation"][pairs]
        parameters |= _correlated(*of_items, "item_")
    return parameters


def learning_parameters(values: Arrays) -> dict[str, Parameter]:
    mean, sd, rates = values["mean"], values["sd"], values["logit_rate"]
    return {"mu": _real(mean), "tau": _positive(sd), "logit_rate": Parameter(rates, (rates - mean) / sd)}


def _correlated(
    deviations: np.ndarray, sd: np.ndarray, correlation: np.ndarray, of: str = ""
) -> dict[str, Parameter]:
    root = np.linalg.cholesky(correlation)
    z = np.linalg.solve(sd[:, None] * root, deviations)
    return {f"{of}tau": _positive(sd), f"{of}L": _correlation_root(root), f"{of}z": _real(z)}


def _real(value: Any) -> Parameter:
    return Parameter(value, value)


def _positive(value: Any) -> Parameter:
    return Parameter(value, np.log(value))


def _bounded(value: Any, lower: float, upper: float) -> Parameter:
    return Parameter(value, logit((value - lower) / (upper - lower)))


def _ordered_pairs(pairs: np.ndarray) -> Parameter:
    return Parameter(pairs, np.hstack([pairs[:, :1], np.log(np.diff(pairs))]))


def _correlation_root(root: np.ndarray) -> Parameter:
    below = np.tril_indices(len(root), -1)
    remaining = 1 - (np.cumsum(root**2, axis=1) - root**2)[below]
    return Parameter(root, np.arctanh(root[below] / np.sqrt(remaining)))
