"""Can a personal liking for one category, alone, make the phases' condition effects correlate?"""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from oldnew.data.counts import Counts
from oldnew.data.design import Design
from oldnew.inference.fit import Fit
from oldnew.inference.prediction import posterior_means
from oldnew.inference.task import Sampling, Task
from oldnew.models.layout import lay_out
from oldnew.models.parameters import Parameters
from oldnew.models.simulation import draw_answers, draw_weights
from oldnew.results.estimates import estimate, prediction_margin
from paper.analyses.fits import paper_fit
from paper.edition import Edition

LIKELIHOODS = ("2ht", "1ht")
NO_LIKING, ON_MEMORY, ON_BOTH = "No liking", "Liking in memory", "Liking in memory and guessing"
# The parts of the model on which a liking acts.
SCENARIOS = {NO_LIKING: (), ON_MEMORY: ("memory",), ON_BOTH: ("memory", "bias")}
REPLICATES = {"draft": 4, "standard": 8, "paper": 40}


def condition_weights(design: Design, *parts: str) -> NDArray[np.bool_]:
    return ((design.weights["kind"] == "condition") & design.weights["part"].isin(parts)).to_numpy()


def largest_liking(parameters: Parameters, design: Design) -> float:
    """A liking adds the same variance to the condition effect of every phase, so the least variable limits it."""
    return float(parameters["sd"][condition_weights(design, "memory")].min())


def weights_with_liking(
    parameters: Parameters, counts: Counts, parts: tuple[str, ...], rng: np.random.Generator
) -> NDArray[np.float64]:
    """People whose condition effects are unrelated to anything, but for a liking. Every SD stays as it was."""
    design, data = counts.design, lay_out(counts)
    liking_sd = np.minimum(largest_liking(parameters, design), parameters["sd"]) * condition_weights(
        design, *parts
    )
    kept = ~condition_weights(design, "memory", "bias")
    unrelated = {
        "sd": np.sqrt(parameters["sd"] ** 2 - liking_sd**2),
        "correlation": np.where(np.outer(kept, kept), parameters["correlation"], np.eye(len(kept))),
    }
    liking = liking_sd[:, None] * rng.normal(size=len(counts)) * data["category_code"]
    return draw_weights({**parameters, **unrelated}, data, design, rng) + liking


def liking_tasks(edition: Edition) -> dict[tuple[str, str, int], Task]:
    """Each model is simulated from its own estimates, and fitted as the paper fitted it."""
    rng, tasks = np.random.default_rng(edition.seed), {}
    for likelihood in LIKELIHOODS:
        fit = paper_fit(edition, likelihood)
        for scenario, parts in SCENARIOS.items():
            for number in range(REPLICATES[edition.depth]):
                weights = weights_with_liking(posterior_means(fit), fit.counts, parts, rng)
                counts = draw_answers(fit.model.definition, fit.counts, weights, rng)
                sampling = replace(
                    Sampling.replicate(seed=int(rng.integers(2**31))), kept_draws=1, scored_draws=0
                )
                tasks[fit.model.definition.label, scenario, number] = Task(fit.model, counts, sampling)
    return tasks


def phase_correlations(fit: Fit) -> xr.DataArray:
    """Draws of the correlation between the condition effects of each `pair` of phases."""
    effects = fit.counts.design.weights[condition_weights(fit.counts.design, "memory")]
    pairs = {
        f"{effects.phase[first]} with {effects.phase[second]}": fit.posterior["correlation"].sel(
            weight=first, other_weight=second, drop=True
        )
        for first, second in combinations(effects.index, 2)
    }
    return xr.Dataset(pairs).to_dataarray("pair")


def simulated_correlations(edition: Edition) -> pd.DataFrame:
    """Each replicate's posterior means, which are missing where its fit did not converge."""
    return edition.remember("liking", lambda: _simulated_correlations(edition))


def _simulated_correlations(edition: Edition) -> pd.DataFrame:
    means = {
        key: phase_correlations(fit).mean(("chain", "draw")).to_pandas()
        if fit.converged
        else pd.Series(dtype=float)
        for key, fit in edition.run(liking_tasks(edition)).items()
    }
    wide = pd.DataFrame(means).T.rename_axis(["model", "scenario", "replicate"])
    return wide.reset_index().melt(wide.index.names, var_name="pair", value_name="correlation")


def observed_correlations(edition: Edition) -> pd.DataFrame:
    fits = [paper_fit(edition, likelihood) for likelihood in LIKELIHOODS]
    tables = [estimate(phase_correlations(fit)).assign(model=fit.model.definition.label) for fit in fits]
    return pd.concat(tables, ignore_index=True)


def compare_correlations(simulated: pd.DataFrame, observed: pd.DataFrame) -> pd.DataFrame:
    """For each model, scenario and pair: the interval that predicts an estimate, and whether ours is `inside`."""
    table = (
        simulated.groupby(["model", "scenario", "pair"], sort=False)["correlation"]
        .agg(converged="count", mean="mean", sd="std")
        .reset_index()
        .merge(observed[["model", "pair", "mean"]].rename(columns={"mean": "observed"}))
    )
    margin = prediction_margin(table["sd"], table["converged"])
    table = table.assign(
        lower=(table["mean"] - margin).clip(lower=-1), upper=(table["mean"] + margin).clip(upper=1)
    )
    return table.assign(inside=table["observed"].between(table["lower"], table["upper"]))


def fitted_liking(fit: Fit) -> float:
    """The SD of the liking that is simulated from this fit."""
    return largest_liking(posterior_means(fit), fit.counts.design)
