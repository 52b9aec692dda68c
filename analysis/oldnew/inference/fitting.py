"""From a task to its fit: pilot, compile, sample, score and label."""

from collections.abc import Mapping
from importlib.metadata import version

import numpy as np
import xarray as xr
from scipy.special import expit, softmax
from threadpoolctl import threadpool_limits

from oldnew.inference.fit import LIBRARIES, Fit
from oldnew.inference.pilot import Pilot, guidance, run_pilot
from oldnew.inference.sampler import Report, Run, run_chains
from oldnew.inference.scoring import score_participants
from oldnew.inference.target import THINNING, make_target
from oldnew.inference.task import Task
from oldnew.models.layout import Arrays, lay_out, nuisance_shift, pad
from oldnew.models.parameters import DIMENSIONS, covariance, expected_weights

DRAW = ("chain", "draw")


def prepare(task: Task) -> tuple[Arrays, Pilot]:
    """The arrays that the standardised model takes, and the pilot that some of them come from."""
    data = pad(lay_out(task.counts, task.covariates) | {"included": task.included.astype(float)})
    pilot = run_pilot(task.model, task.counts.design, data)
    return data | guidance(pilot, task.counts.design, data), pilot


def fit_task(task: Task, *, threads: int = 1, report: Report = lambda stage, done: None) -> Fit:
    """The fit, whether it converged or not. It is the same for any number of threads."""
    with threadpool_limits(1):
        report("compiling", 0)
        data, pilot = prepare(task)
        run = run_chains(make_target(task, data), task.sampling, threads=threads, report=report)
        report("scoring", 1)
        groups = {
            "posterior": _posterior(task, run),
            "participants": _participants(task, run, data),
            "sample_stats": _labelled(
                task, {name: (DRAW, values) for name, values in run.statistics.items()}
            ),
        }
        if task.sampling.scored_draws and not run.diagnostics.problems(task.sampling):
            groups["log_likelihood"] = _scores(task, run, data, pilot)
    return Fit(task, run.diagnostics, groups, {name: version(name) for name in LIBRARIES})


def _posterior(task: Task, run: Run) -> xr.Dataset:
    design, scale = task.counts.design, task.model.scale
    cells = run.draws["mean"] @ design.matrix.T
    memory, bias = np.split(expit(cells) if scale.log_odds else cells, [design.n_old_cells], axis=-1)
    memory = memory.reshape(*memory.shape[:-1], len(design.conditions), len(design.phases)).mT
    variables = {name: (DRAW + DIMENSIONS[name], values) for name, values in run.draws.items()}
    variables[scale.memory] = ((*DRAW, "subgroup", "phase", "condition"), memory)
    variables[scale.bias] = ((*DRAW, "subgroup", "pool"), bias)
    return _labelled(task, variables)


def _participants(task: Task, run: Run, data: Arrays) -> xr.Dataset:
    design, real = task.counts.design, slice(len(task.counts))
    kept = np.arange(run.weights.shape[1]) * THINNING
    parameters = {name: values[:, kept] for name, values in run.draws.items()}
    own = (run.weights - nuisance_shift(parameters, data, design))[..., real].mT.astype(np.float32)
    # Someone who was held out has no weights: their z was never tied to their answers.
    own[:, :, ~task.included] = np.nan
    variables = {"weights": ((*DRAW, "participant", "weight"), own)}
    if task.model.population == "mixture":
        deviations = run.weights[:, :, None] - expected_weights(parameters, data, design)
        whitened = np.linalg.inv(np.linalg.cholesky(covariance(parameters)))[:, :, None] @ deviations
        membership = softmax(np.log(parameters["share"])[..., None] - (whitened**2).sum(axis=-2) / 2, axis=2)
        membership = np.where(task.included, membership[..., real], np.nan)
        variables["membership"] = ((*DRAW, "participant", "subgroup"), membership.mT)
    return _labelled(task, variables).assign_coords(draw=kept)


def _scores(task: Task, run: Run, data: Arrays, pilot: Pilot) -> xr.Dataset:
    chains, length = run.diagnostics.chains, run.diagnostics.draws
    scored = np.unique(np.linspace(0, length - 1, task.sampling.scored_draws).astype(int))
    draws = [
        {name: values[chain, draw] for name, values in run.draws.items()}
        for chain in range(chains)
        for draw in scored
    ]
    scores = score_participants(task.model.definition, task.counts.design, data, pilot, draws)
    scores = scores.reshape(chains, len(scored), -1)[..., : len(task.counts)]
    return _labelled(task, {"answers": ((*DRAW, "participant"), scores)}).assign_coords(draw=scored)


def _labelled(task: Task, variables: Mapping[str, tuple[tuple[str, ...], np.ndarray]]) -> xr.Dataset:
    counts, design = task.counts, task.counts.design
    labels = {
        "participant": counts.participants.index,
        "weight": design.weights.index,
        "other_weight": design.weights.index,
        "phase": design.phases,
        "condition": design.conditions,
        "pool": design.pools,
        "study": counts.studies,
        "group": counts.groups,
        "part": ("memory", "bias"),
    }
    dataset = xr.Dataset(variables)
    numbers = {name: np.arange(size) + (name == "subgroup") for name, size in dataset.sizes.items()}
    return dataset.assign_coords(
        numbers | {name: list(labels[name]) for name in labels if name in dataset.dims}
    )
