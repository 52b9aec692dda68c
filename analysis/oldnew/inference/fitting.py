"""From a task to its fit: pilot, compile, sample, score and label."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import xarray as xr
from scipy.special import softmax
from threadpoolctl import threadpool_limits

from oldnew.inference.fit import Fit
from oldnew.inference.labelling import DRAW, labelled, posterior_dataset
from oldnew.inference.pilot import guidance
from oldnew.inference.sampler import Report, Run, run_chains
from oldnew.inference.scoring import score_participants
from oldnew.inference.target import THINNING, make_target
from oldnew.inference.task import Task
from oldnew.inference.versions import library_versions
from oldnew.models.approximation import Approximation, approximate
from oldnew.models.layout import Layout
from oldnew.models.parameters import covariance, expected_weights, nuisance_shift


def prepare(task: Task) -> tuple[Layout, Approximation]:
    """The arrays that the standardised model takes, and the pilot that some of them come from."""
    layout = task.layout(padded=True)
    pilot = approximate(layout)
    return layout.with_arrays(guidance(pilot, layout)), pilot


def fit_task(task: Task, *, threads: int = 1, report: Report = lambda stage, done: None) -> Fit:
    """The fit, whether it converged or not. It is the same for any number of threads."""
    with threadpool_limits(1):
        report("compiling", 0)
        layout, pilot = prepare(task)
        run = run_chains(make_target(layout, task.sampling), task.sampling, threads=threads, report=report)
        groups = {
            "posterior": posterior_dataset(task, run.draws),
            "participants": _participants(task, run, layout),
            "sample_stats": labelled(task, {name: (DRAW, values) for name, values in run.statistics.items()}),
        }
        if "item_effect" in run.kept:
            items = labelled(task, {"item_effect": ((*DRAW, "item", "item_part"), run.kept["item_effect"])})
            groups["items"] = items.assign_coords(
                draw=groups["participants"]["draw"], item=list(layout.items)
            )
        if task.sampling.scored_draws and not run.diagnostics.problems(task.sampling):
            report("scoring", 1)
            groups["log_likelihood"] = _scores(task, run, layout, pilot, threads)
    return Fit(task, run.diagnostics, groups, library_versions())


def _participants(task: Task, run: Run, layout: Layout) -> xr.Dataset:
    weights, real, varies = run.kept["weights"], slice(len(task.counts)), task.structure.varies
    kept = np.arange(weights.shape[1]) * THINNING
    parameters = {name: values[:, kept] for name, values in run.draws.items()}
    own = (weights - nuisance_shift(parameters, layout))[..., real].mT.astype(np.float32)
    # Someone who was held out has no weights: their z was never tied to their answers.
    own[:, :, ~task.included] = np.nan
    variables = {"weights": ((*DRAW, "participant", "weight"), own)}
    if task.model.population.has_subgroups:
        deviations = weights[:, :, None] - expected_weights(parameters, layout)
        # A weight that does not vary is its subgroup's mean, but for rounding, and so gives that away.
        spread = covariance(parameters) + np.diag(~varies * 1e-8)
        whitened = np.linalg.inv(np.linalg.cholesky(spread))[:, :, None] @ deviations
        membership = softmax(np.log(parameters["share"])[..., None] - (whitened**2).sum(axis=-2) / 2, axis=2)
        membership = np.where(task.included, membership[..., real], np.nan)
        variables["membership"] = ((*DRAW, "participant", "subgroup"), membership.mT)
    return labelled(task, variables).assign_coords(draw=kept)


def _scores(task: Task, run: Run, layout: Layout, pilot: Approximation, threads: int) -> xr.Dataset:
    chains, items = run.diagnostics.chains, run.kept.get("item_effect")
    # Items' effects are known at the kept draws only.
    length, step = (run.diagnostics.draws, 1) if items is None else (items.shape[1], THINNING)
    scored = step * np.unique(np.linspace(0, length - 1, task.sampling.scored_draws).astype(int))
    draws = [
        {name: values[chain, draw] for name, values in run.draws.items()}
        | ({} if items is None else {"item_effect": items[chain, draw // step]})
        for chain in range(chains)
        for draw in scored
    ]
    with ThreadPoolExecutor(threads) as pool:
        scores = score_participants(layout, pilot.participants, draws, pool.map)
    scores = scores.reshape(chains, len(scored), -1)[..., : len(task.counts)]
    return labelled(task, {"answers": ((*DRAW, "participant"), scores)}).assign_coords(draw=scored)
