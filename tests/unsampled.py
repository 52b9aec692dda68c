"""Fits whose draws are written down, so that all that comes after sampling can be tested without a compiler."""

import numpy as np
from scipy.special import softmax

from oldnew.inference.labelling import DRAW, labelled, posterior_dataset
from oldnew.inference.verdict import Diagnostics
from oldnew.inference.versions import library_versions
from oldnew.models.approximation import approximate
from oldnew.models.multinomial import log_coefficients, log_likelihood
from oldnew.models.parameters import between_effects, nuisance_shift
from oldnew.models.simulation import draw_weights, with_items
from oldnew.reporting.result import Result


def population(task, rng, shape=(), *, error=0.0, means=None, shifts=0.0, sd=0.3, **others):
    """Every parameter of the task's model. `means` are by label, and `shifts` are those of `Structure.shifts`."""
    structure, size, subgroups = task.structure, len(task.structure.weights), task.model.subgroups

    def around(values, error=error):
        return values + error * rng.normal(size=(*shape, *np.shape(values)))

    mean = np.tile(structure.typical_weights, (subgroups, 1))
    for label, value in (means or {}).items():
        mean[:, structure.labels.index(label)] = value
    drawn = {
        "mean": around(mean),
        "share": softmax(around(np.zeros(subgroups)), axis=-1),
        "sd": around(np.full(size, sd), error / 10) * structure.varies,
        "correlation": around(np.eye(size), 0),
    }
    if structure.shifts:
        drawn |= between_effects(structure, around(np.broadcast_to(shifts, len(structure.shifts))))
    if len(task.counts.studies) > 1:
        drawn["study_sd"] = around(np.full(size, 0.1), error / 10)
        drawn["study_effect"] = around(np.zeros((len(task.counts.studies), size)))
    if task.counts.category_code is not None:
        drawn["category_effect"] = around(np.zeros(len(structure.parts)))
    if parts := len(structure.item_parts):
        drawn |= {
            "item_sd": around(np.full(parts, 0.2), error / 10),
            "item_correlation": around(np.eye(parts), 0),
        }
    if structure.basis is not None:
        drawn["curve"] = around(np.zeros((len(structure.basis.knots) - 1, size))) * structure.in_profile
        drawn |= {"length_scale": around(2.0), "amplitude": around(1.0)}
    return drawn | {name: around(np.asarray(values, float)) for name, values in others.items()}


def written_fit(task, *, error=0.02, draws=100, weights=None, **truth):
    """Normal draws around a `population`. Participants lie around their `weights`, as (participant, weight)."""
    rng, layout, shape = np.random.default_rng(0), task.layout(), (2, draws)
    posterior = population(task, rng, shape, error=error, **truth)
    if weights is None:
        exact = population(task, rng, **truth)
        weights = (draw_weights(exact, layout, rng) - nuisance_shift(exact, layout)).T
    own = weights + 3 * error * rng.normal(size=(*shape, *weights.shape)) * task.structure.varies
    people = {"weights": ((*DRAW, "participant", "weight"), own)}
    if task.model.population.has_subgroups:
        membership = rng.dirichlet(np.ones(task.model.subgroups), own.shape[:3])
        people["membership"] = ((*DRAW, "participant", "subgroup"), membership)
    groups = {"posterior": posterior_dataset(task, posterior), "participants": labelled(task, people)}
    if task.structure.item_parts:
        effects = with_items(posterior, layout, rng)["item_effect"]
        groups["items"] = labelled(task, {"item_effect": ((*DRAW, "item", "item_part"), effects)})
    if task.sampling.scored_draws:
        scores = log_likelihood(layout, weights.T, {}) + log_coefficients(layout)
        scores = scores + rng.uniform(-0.1, 0.1, own.shape[:3])
        groups["log_likelihood"] = labelled(task, {"answers": ((*DRAW, "participant"), scores)})
    return Result(task, Diagnostics(*shape, 1e5, 1e5, 1.0, 0, "sd"), groups, library_versions())


def rough_fit(task, **_):
    """Around the quick approximation to the task's own data. It stands in for the sampler."""
    structure, layout = task.structure, task.layout()
    weights = approximate(layout, rounds=4).modes
    truth = {"means": dict(zip(structure.labels, weights.mean(axis=0), strict=True))}
    if structure.shifts:
        columns = [
            shift.groups
            @ layout.arrays["in_group"]
            * (layout.arrays["slopes"][structure.person_slopes.index(shift.slope)] if shift.slope else 1)
            for shift in structure.shifts
        ]
        truth["shifts"] = [
            np.polyfit(column, weights[:, shift.weight], 1)[0] if np.ptp(column) else 0
            for shift, column in zip(structure.shifts, columns, strict=True)
        ]
    return written_fit(task, weights=weights, draws=50, **truth)
