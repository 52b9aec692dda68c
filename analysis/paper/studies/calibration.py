"""Simulation-based calibration: draw from the prior, simulate, fit, and rank the truth among the draws."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oldnew.data.counts import Counts
from oldnew.data.design import Design, Factor, Slope
from oldnew.data.eqn import read_equations
from oldnew.data.plan import plan_counts, trial_by_trial, with_numbers
from oldnew.inference.fit import Fit
from oldnew.inference.prediction import prior_parameters
from oldnew.inference.runner import Runner
from oldnew.inference.task import Sampling, Task
from oldnew.models.layout import Layout
from oldnew.models.model import Model
from oldnew.models.multinomial import draw_answers, log_likelihood
from oldnew.models.parameters import Parameters, nuisance_shift
from oldnew.models.simulation import draw_weights, with_items
from paper.edition import ROOT, Edition

SIMULATIONS = 200
# Half of the ESS that a replicate must reach, so that the ranked draws are all but independent.
RANKED_DRAWS = 49
PARTICIPANTS, TRIALS = 16, 30
LIKELIHOOD = ("log-likelihood", "all answers")

Quantities = Iterator[tuple[tuple[str, str], NDArray[np.float64]]]


def cases() -> dict[str, tuple[Model, Counts]]:
    """Each model, with the participants and trials that it is fitted to."""
    phases = Design.of(("early", "late"), ("CS-", "CS+"))
    in_studies = plan_counts(phases, [PARTICIPANTS // 2] * 2, trials=TRIALS, categories=("animals", "tools"))
    depth = Design((Factor("depth", ("shallow", "deep")),))
    tree = read_equations(ROOT / "examples" / "singmann2013.eqn").constrained(["Do=Dn"])
    by_item = trial_by_trial(
        plan_counts(replace(depth, slopes=(Slope("age"),)), PARTICIPANTS, trials=TRIALS // 3)
    )
    return {
        "2HT, default preset": (Model.preset(likelihood="2ht"), in_studies),
        "1HT, paper preset": (Model.preset("paper", likelihood="1ht"), in_studies),
        "SDT, default preset": (Model.preset(likelihood="sdt"), in_studies),
        # The preset's ordering of the means gives each subgroup the same label in the truth and in the draws.
        "2HT mixture, paper preset": (Model.preset("paper", population="mixture"), in_studies),
        "Ratings, default preset": (
            Model.preset(likelihood="uvsd"),
            plan_counts(depth.rated(4), PARTICIPANTS, trials=TRIALS),
        ),
        "Tree, default preset": (
            Model.preset(likelihood=tree),
            plan_counts(Design(kind="categories", trees=tree.trees), PARTICIPANTS, trials=TRIALS),
        ),
        "Items and a slope, default preset": (
            Model.preset(likelihood="2ht", items=True),
            with_numbers(by_item, {"age": (40, 10)}, np.random.default_rng(0)),
        ),
    }


def run(edition: Edition) -> pd.DataFrame:
    tables = {
        name: calibrate(Task(*case), edition.runner, np.random.default_rng([edition.seed, number]))
        for number, (name, case) in enumerate(cases().items())
    }
    return pd.concat(tables, names=["model"]).reset_index()


def calibrate(
    plan: Task, runner: Runner, rng: np.random.Generator, *, simulations: int = SIMULATIONS
) -> pd.DataFrame:
    """One row a quantity: how often the truth took each rank.

    Fits that did not converge are ranked too, and counted. Leaving them out would select on the data.
    """
    layout = plan.layout()
    prior = with_items(prior_parameters(plan, draws=simulations, seed=int(rng.integers(2**31))), layout, rng)
    weights = draw_weights(prior, layout, rng)
    truths = [{name: values[[index]] for name, values in prior.items()} for index in range(simulations)]
    tasks = []
    for truth, own in zip(truths, weights, strict=True):
        counts = draw_answers(layout, plan.counts, own, {name: each[0] for name, each in truth.items()}, rng)
        sampling = replace(Sampling.replicate(seed=int(rng.integers(2**31))), kept_draws=80, scored_draws=0)
        tasks.append(Task.restored(plan.structure, counts, sampling, ()))
    ranks, unconverged, diverged = [], 0, 0
    for index, fit in runner.stream(tasks, label=f"Calibrating {plan.model.title}"):
        ranks.append(rank_truth(fit, truths[index], weights[[index]]))
        unconverged += not fit.converged
        diverged += fit.diagnostics.diverged
    histograms = pd.DataFrame(ranks).apply(np.bincount, minlength=RANKED_DRAWS + 1).T.add_prefix("rank_")
    histograms.index = pd.MultiIndex.from_tuples(histograms.index, names=["family", "quantity"])
    return histograms.assign(unconverged=unconverged, diverged=diverged)


def rank_truth(fit: Fit, truth: Parameters, true_weights: NDArray[np.float64]) -> dict[tuple[str, str], int]:
    """How many of the thinned draws lie below the truth, whose arrays have a leading axis of length one."""
    posterior, participants = fit.groups["posterior"], fit.groups["participants"]
    population = [name for name in truth if name in posterior]
    draws = {name: _thin(posterior[name].to_numpy()) for name in population}
    # Participants and items are kept for some draws only, and without the study and category effects.
    beside = {name: _thin(posterior[name].to_numpy()[:, participants["draw"]]) for name in population}
    if "items" in fit.groups:
        beside["item_effect"] = _thin(fit.groups["items"]["item_effect"].to_numpy())
    weights = _thin(participants["weights"].to_numpy()).mT + nuisance_shift(beside, fit.layout)
    drawn = dict(_of_population(fit.layout, draws)) | dict(_of_sample(fit.layout, beside, weights))
    true = dict(_of_population(fit.layout, truth)) | dict(_of_sample(fit.layout, truth, true_weights))
    return {key: int((drawn[key] < true[key]).sum()) for key in true}


def _of_population(layout: Layout, given: Parameters) -> Quantities:
    """What is ranked, by family and name, from (draw, ...) arrays."""
    structure = layout.structure
    model, names, memory = structure.model, structure.labels, structure.in_profile
    for i, name in enumerate(names):
        # Subgroups share their bias.
        subgroups = model.subgroups if memory[i] else 1
        for subgroup in range(subgroups):
            label = f"{name}, subgroup {subgroup + 1}" if subgroups > 1 else name
            yield ("mean", label), given["mean"][:, subgroup, i]
        if "study_sd" in given:
            yield ("study SD", name), given["study_sd"][:, i]
            yield ("first study", name), given["study_effect"][:, 0, i]
        if structure.varies[i]:
            yield ("participant SD", name), given["sd"][:, i]
        for j in np.flatnonzero(structure.varies[:i] & structure.varies[i]).tolist():
            in_one_block = memory[i] == memory[j] and (model.covariance == "full" or not memory[i])
            if model.covariance == "joint" or in_one_block:
                yield ("correlation", f"{names[j]} with {name}"), given["correlation"][:, i, j]
    for shift in structure.shifts:
        slope = given["slope"][:, structure.person_slopes.index(shift.slope), 0, shift.weight]
        yield ("slope", f"{names[shift.weight]} along {shift.slope}"), slope
    for i, part in enumerate(structure.parts if "category_effect" in given else ()):
        yield ("category effect", part), given["category_effect"][:, i]
    for i, part in enumerate(structure.item_parts):
        yield ("item SD", part), given["item_sd"][:, i]
        for j, other in enumerate(structure.item_parts[:i]):
            yield ("item correlation", f"{other} with {part}"), given["item_correlation"][:, i, j]
    if model.population.has_subgroups:
        yield ("share", "subgroup 1"), given["share"][:, 0]


def _of_sample(layout: Layout, given: Parameters, weights: NDArray[np.float64]) -> Quantities:
    for i, name in enumerate(layout.structure.labels):
        yield ("first participant", name), weights[:, i, 0]
    for i, part in enumerate(layout.structure.item_parts):
        yield ("first item", part), given["item_effect"][:, 0, i]
    # A sampler that ignored the data would pass on every parameter, but not on this.
    yield LIKELIHOOD, log_likelihood(layout, weights, given).sum(axis=-1)


def _thin(chains: NDArray[np.float64]) -> NDArray[np.float64]:
    draws = chains.reshape(-1, *chains.shape[2:]).astype(float)
    return draws[np.linspace(0, len(draws) - 1, RANKED_DRAWS).astype(int)]
