"""Fits that were never sampled: narrow draws around a chosen truth, for any design in a few milliseconds."""

import numpy as np

from oldnew.data.plan import plan_counts, with_numbers
from oldnew.inference.labelling import DRAW, labelled, posterior_dataset
from oldnew.inference.task import Sampling, Task
from oldnew.inference.verdict import Diagnostics
from oldnew.inference.versions import library_versions
from oldnew.models.model import Model
from oldnew.models.multinomial import draw_answers
from oldnew.models.parameters import between_effects
from oldnew.models.simulation import draw_weights
from oldnew.reporting.result import Result

CHAINS, DRAWS, ERROR, SPREAD = 2, 100, 0.02, 0.3


def made_up_fit(
    design, likelihood="2ht", *, n=12, trials=30, weights=None, shifts=0.0, covariates=None, **choices
):
    """`weights` are by label, `shifts` are the coefficients between participants, and the rest are typical."""
    rng = np.random.default_rng(1)
    plan = with_numbers(
        plan_counts(design, n, trials=trials), {slope.name: (40, 10) for slope in design.slopes}, rng
    )
    model = Model.preset(
        likelihood=likelihood, population="normal" if covariates is None else "gp", **choices
    )
    task = Task(model, plan, Sampling.at("draft"), covariates)
    structure, size = task.structure, len(task.structure.weights)

    def around(values, error=ERROR):
        return values + error * rng.normal(size=(CHAINS, DRAWS, *np.shape(values)))

    truth = [
        (weights or {}).get(*pair) for pair in zip(structure.labels, structure.typical_weights, strict=True)
    ]
    draws = {
        "mean": around([truth]),
        "share": around([1], 0),
        "sd": around(np.full(size, SPREAD)) * structure.varies,
    }
    draws["correlation"] = around(np.eye(size), 0)
    if structure.shifts:
        draws |= between_effects(structure, around(np.broadcast_to(shifts, len(structure.shifts))))
    if structure.basis is not None:
        draws["curve"] = (
            around(np.zeros((len(structure.basis.shape_at(covariates)), size))) * structure.in_profile
        )
    first = {name: values[0, 0] for name, values in draws.items()}
    own = draw_weights(first, task.layout(), rng)
    task = Task(model, draw_answers(task.layout(), task.counts, own, first, rng), task.sampling, covariates)
    groups = {
        "posterior": posterior_dataset(task, draws),
        "participants": labelled(task, {"weights": ((*DRAW, "participant", "weight"), around(own.T, 0.1))}),
    }
    return Result(task, Diagnostics(CHAINS, DRAWS, 321.9, 234.5, 1.0041, 0, "sd"), groups, library_versions())
