"""What the Stan programs of the paper's models take and return, in the package's terms."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.linalg import block_diag

from oldnew.inference.task import Task
from oldnew.models.layout import Arrays
from oldnew.models.learning import Missed, scored_answers
from oldnew.models.model import POPULATIONS, Model

# Each program has the priors of the `paper` preset written out.
PROGRAMS = {
    "2ht": "two_high_threshold",
    "1ht": "one_high_threshold",
    "sdt": "signal_detection",
    "mixture": "mixture",
    "gp": "gaussian_process",
}
MEMORY, BIAS = slice(6), slice(6, 8)


def paper_model(name: str) -> Model:
    if name in POPULATIONS:
        return Model.preset("paper", population=name)
    return Model.preset("paper", likelihood=name)


def recognition_data(task: Task) -> dict[str, Any]:
    """The counts of the paper's design. Stan has its own design matrix, so none is passed."""
    counts = task.counts
    category = np.where(counts.category == "tools", 0.5, -0.5).T
    data = {
        "N": len(counts),
        "S": len(counts.studies),
        "study": [counts.studies.index(study) + 1 for study in counts.participants["study"]],
        "hits": counts.n_old[:, MEMORY],
        "old_items": counts.n_trials[:, MEMORY],
        "false_alarms": counts.n_old[:, BIAS],
        "new_items": counts.n_trials[:, BIAS],
        "old_category": category[MEMORY],
        "new_category": category[BIAS],
    }
    if (basis := task.structure.basis) is not None:
        data |= dict(zip("KD", basis.knots.shape, strict=True))
        data |= {"knots": basis.knots, "interpolation": basis.interpolation(basis.covariates)}
    return data


def learning_data(expectancy: Any, participants: list[str], missed: Missed) -> dict[str, Any]:
    trials = scored_answers(expectancy[expectancy["participant"].isin(participants)], missed=missed)
    runs = trials.pivot(
        index=["participant", "condition"], columns="position", values=["outcome", "expected"]
    )
    answers = runs["expected"].to_numpy(float).ravel(order="F")
    scored = np.flatnonzero(~np.isnan(answers))
    return {
        "N": len(participants),
        "R": len(runs),
        "T": runs["outcome"].shape[1],
        "participant": [participants.index(label) + 1 for label, _ in runs.index],
        "shock": runs["outcome"].to_numpy(float),
        "A": len(scored),
        "trial": scored + 1,
        "expected": answers[scored].astype(int),
    }


def population_draws(task: Task, fit: Any) -> Arrays:
    """Stan's draws under the package's names, as (chain, draw, ...) arrays."""
    names = [name for name in fit.metadata.stan_vars if name not in ("memory_z", "bias_z", "joint")]
    values = {name: fit.stan_variable(name) for name in names}
    draws = [
        _population(task, {name: values[name][row] for name in names})
        for row in range(len(values["bias_sd"]))
    ]
    return {
        name: np.array([draw[name] for draw in draws]).reshape(fit.chains, -1, *np.shape(first))
        for name, first in draws[0].items()
    }


def _population(task: Task, draw: Mapping[str, Any]) -> dict[str, Any]:
    population = {}
    if task.structure.basis is not None:
        *shape, level = task.structure.basis.split @ draw["curve"].T
        memory_mean = level[None]
        population = {name: draw[name] for name in ("length_scale", "amplitude")}
        population["curve"] = np.pad(shape, [(0, 0), (0, 2)])
    else:
        memory_mean = np.atleast_2d(draw["memory_mean"].T)
    root = block_diag(draw.get("memory_L", np.eye(6)), draw["bias_L"])
    # Stan's output is rounded, which would make the correlations' diagonal vary.
    root /= np.linalg.norm(root, axis=1, keepdims=True)
    return population | {
        "mean": np.hstack([memory_mean, np.tile(draw["bias_mean"], (len(memory_mean), 1))]),
        "share": [draw["share"], 1 - draw["share"]] if "share" in draw else [1.0],
        "sd": np.concatenate([draw["memory_sd"] * np.ones(6), draw["bias_sd"]]),
        "correlation": root @ root.T,
        "study_sd": draw["study_sd"],
        "study_effect": draw["study_z"].T * draw["study_sd"],
        "category_effect": draw["category_effect"],
    }
