"""Whether the regression between true effects finds a known link, and no other, when people like a category."""

from dataclasses import replace

import numpy as np
import pandas as pd

from oldnew.inference.task import Sampling, Task
from oldnew.models.estimates import paper_parameters
from oldnew.models.model import Model
from oldnew.models.parameters import Parameters, covariance
from oldnew.models.simulation import simulate_counts
from paper.analyses.latent_regression import DURING, POST, PRE, covariance_draws, links
from paper.analyses.phase_contrasts import judged
from paper.data.simulated import paper_plan
from paper.edition import Edition

REPLICATES = 100
# In log-odds. The paper's two profiles differ by as much in their proactive effect: log(1.42 / 1.10).
LINKS = (0.0, 0.25)
LIKING_SD = 0.35
# What each weight has of its own, beside the liking. With it, the SDs are near the published data's.
OWN_SD = {
    f"CS+ vs CS-, {PRE}": 0.2,
    f"CS+ vs CS-, {DURING}": 0.6,
    f"CS+ vs CS-, {POST}": 0.2,
    "bias: CS+ vs CS-": 0.6,
}
# The estimates that ship with the package have the paper's coding.
TRUE_MODEL = Model.preset(coding="paper")


def run(edition: Edition) -> pd.DataFrame:
    """For each true link with the peak, predictor and method: how the converged fits did against the `truth`."""
    rng, plan = np.random.default_rng(edition.seed), Task(TRUE_MODEL, paper_plan())
    sizes, tasks = np.repeat(LINKS, REPLICATES), []
    for size in sizes:
        counts = simulate_counts(plan.layout(), plan.counts, population(plan.structure.labels, size), rng)
        sampling = replace(Sampling.replicate(seed=int(rng.integers(2**31))), kept_draws=1, scored_draws=0)
        tasks.append(Task(Model.preset(), counts, sampling))
    found = pd.concat(
        judged(links(covariance_draws(fit), predictor), fit.model.scale.rope).assign(
            link=sizes[index], predictor=predictor, truth=sizes[index] * (predictor == "peak")
        )
        for index, fit in edition.runner.stream(tasks, label="Simulating a liking")
        if fit.converged
        for predictor in ("peak", "conditioning")
    ).rename_axis("method")
    found["covers"] = found["truth"].between(found["lower"], found["upper"])
    found["above_zero"] = found["lower"] > 0
    groups = found.groupby(["link", "predictor", "truth", "method"])
    summary = (
        groups[["covers", "above_zero"]]
        .mean()
        .assign(median=groups["mean"].median(), converged=groups.size())
    )
    return summary.assign(replicates=REPLICATES, liking_sd=LIKING_SD).reset_index()


def population(labels: list[str], link: float) -> Parameters:
    """The published data's estimates, but nothing joins the CS+ advantages except a liking and this `link`."""
    estimates = paper_parameters(TRUE_MODEL) or {}
    own = pd.Series(OWN_SD).reindex(labels, fill_value=0.0)
    liked = own > 0
    spread = (
        covariance(estimates) * np.outer(~liked, ~liked)
        + np.diag(own**2)
        + LIKING_SD**2 * np.outer(liked, liked)
    )
    peak, proactive = labels.index(f"{DURING} vs {PRE}"), labels.index(f"CS+ vs CS-, {POST}")
    linked = np.eye(len(labels))
    linked[proactive, peak] = link / (2 * np.sqrt(spread[peak, peak]))
    spread = linked @ spread @ linked.T
    sd = np.sqrt(np.diag(spread))
    return {**estimates, "sd": sd, "correlation": spread / np.outer(sd, sd)}
