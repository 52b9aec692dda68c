"""Simulation-based calibration: draw from the prior, simulate, fit, and rank the truth among the draws."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import binom

from oldnew.data.counts import Counts
from oldnew.data.design import Design
from oldnew.data.plan import plan_counts
from oldnew.inference.fit import Fit
from oldnew.inference.prediction import prior_parameters
from oldnew.inference.runner import Runner
from oldnew.inference.task import Sampling, Task
from oldnew.models.layout import lay_out, nuisance_shift
from oldnew.models.model import Model
from oldnew.models.parameters import Parameters
from oldnew.models.simulation import chance_of_old, draw_answers, draw_weights
from paper.edition import Edition

SIMULATIONS = 500
# Half of the ESS that a replicate must reach, so that the ranked draws are all but independent.
RANKED_DRAWS = 49
STUDY_SIZES, TRIALS = (8, 8), 30
PLAN = plan_counts(
    Design(("early", "late"), ("CS-", "CS+")), STUDY_SIZES, trials=TRIALS, categories=("animals", "tools")
)
MODELS = {
    "2HT, default preset": Model.preset("default", likelihood="2ht"),
    "1HT, paper preset": Model.preset("paper", likelihood="1ht"),
    "SDT, default preset": Model.preset("default", likelihood="sdt"),
    # The preset's ordering of the means gives each subgroup the same label in the truth and in the draws.
    "2HT mixture, paper preset": Model.preset("paper", population="mixture"),
}

Quantities = dict[tuple[str, str], NDArray[np.float64]]


def run(edition: Edition) -> pd.DataFrame:
    tables = {
        name: calibrate(model, edition.runner, seed=edition.seed * len(MODELS) + number)
        for number, (name, model) in enumerate(MODELS.items())
    }
    return pd.concat(tables, names=["model"]).reset_index()


def calibrate(model: Model, runner: Runner, *, seed: int, simulations: int = SIMULATIONS) -> pd.DataFrame:
    """One row a quantity: how often the truth took each rank.

    Fits that did not converge are ranked too, and counted. Leaving them out would select on the data.
    """
    rng = np.random.default_rng(seed)
    prior = prior_parameters(model, PLAN, draws=simulations, seed=seed)
    weights = draw_weights(prior, lay_out(PLAN), PLAN.design, rng)
    tasks = [Task(model, draw_answers(model.definition, PLAN, own, rng), _sampling(rng)) for own in weights]
    ranks, unconverged, diverged = [], 0, 0
    for index, fit in runner.stream(tasks, label=f"Calibrating {model.definition.label}"):
        truth = {name: values[index, None] for name, values in prior.items()}
        ranks.append(rank_truth(fit, truth, weights[index, None]))
        unconverged += not fit.converged
        diverged += fit.diagnostics.diverged
    histograms = pd.DataFrame(ranks).apply(np.bincount, minlength=RANKED_DRAWS + 1).T.add_prefix("rank_")
    histograms.index = pd.MultiIndex.from_tuples(histograms.index, names=["family", "quantity"])
    return histograms.assign(unconverged=unconverged, diverged=diverged)


def rank_truth(fit: Fit, truth: Parameters, true_weights: NDArray[np.float64]) -> dict[tuple[str, str], int]:
    """How many of the thinned draws lie below the truth, whose arrays have a leading axis of length one."""
    posterior, participants = fit.groups["posterior"], fit.groups["participants"]
    draws = {name: _thin(posterior[name].to_numpy()) for name in truth}
    # Participants' weights are kept for some draws only, and without their study and category effects.
    beside = {name: _thin(posterior[name].to_numpy()[:, participants["draw"]]) for name in truth}
    shift = nuisance_shift(beside, lay_out(fit.counts), fit.counts.design)
    weights = _thin(participants["weights"].to_numpy()).mT + shift
    drawn = quantities(fit.model, fit.counts, draws, weights)
    true = quantities(fit.model, fit.counts, truth, true_weights)
    return {key: int((drawn[key] < true[key]).sum()) for key in true}


def quantities(
    model: Model, counts: Counts, parameters: Parameters, weights: NDArray[np.float64]
) -> Quantities:
    """What is ranked, by family and name, from (draw, ...) arrays."""
    names, parts = counts.design.weights.index, counts.design.weights["part"].to_numpy()
    found: Quantities = {}
    for i, name in enumerate(names):
        # Subgroups share their response bias.
        subgroups = model.subgroups if parts[i] == "memory" else 1
        for subgroup in range(subgroups):
            label = f"{name}, subgroup {subgroup + 1}" if subgroups > 1 else name
            found["mean", label] = parameters["mean"][:, subgroup, i]
        found["participant SD", name] = parameters["sd"][:, i]
        for j in range(i):
            if parts[i] == parts[j] and (parts[i] == "bias" or model.covariance == "full"):
                found["correlation", f"{names[j]} with {name}"] = parameters["correlation"][:, i, j]
        found["study SD", name] = parameters["study_sd"][:, i]
        found["first study", name] = parameters["study_effect"][:, 0, i]
        found["first participant", name] = weights[:, i, 0]
    for i, part in enumerate(("memory", "bias")):
        found["category effect", part] = parameters["category_effect"][:, i]
    if model.subgroups > 1:
        found["share", "subgroup 1"] = parameters["share"][:, 0]
    # A sampler that ignored the data would pass on every parameter, but not on this.
    chances = chance_of_old(model.definition, counts.design, weights)
    found["log-likelihood", "all answers"] = binom.logpmf(counts.n_old, counts.n_trials, chances).sum(
        axis=(1, 2)
    )
    return found


def _sampling(rng: np.random.Generator) -> Sampling:
    return replace(Sampling.replicate(seed=int(rng.integers(2**31))), kept_draws=80, scored_draws=0)


def _thin(chains: NDArray[np.float64]) -> NDArray[np.float64]:
    draws = chains.reshape(-1, *chains.shape[2:])
    return draws[np.linspace(0, len(draws) - 1, RANKED_DRAWS).astype(int)]
