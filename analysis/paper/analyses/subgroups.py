"""The subgroup test on the book's data, and the simulations that put the paper's own evidence in context."""

from dataclasses import replace

import numpy as np
import pandas as pd
from oldnew.results.populations import FULL, candidate_task, candidates

from oldnew.inference.fit import Fit
from oldnew.inference.prediction import replicate_counts
from oldnew.inference.task import Sampling, Task
from oldnew.models.model import Model
from oldnew.results.estimates import SHARE_ROPE
from oldnew.results.scores import difference, leave_one_out
from oldnew.results.subgroups import Evidence, judge_subgroups, replicate_sampling
from paper.analyses.fits import reproduction_tasks
from paper.edition import Edition

SOURCES = {"one population": "2ht", "two groups": "mixture"}
DATA_SETS = {"draft": 4, "standard": 10, "paper": 100}
REAL = "the data"
# The paper rounds its ROPE share to .00; this much would still have read as clear evidence.
SHARE_CRITERION = 0.02
CRITERIA = ("gain", "gain_se", "clusters", "share", "pr_rope", "proactive_1", "proactive_2")


def paper_evidence(edition: Edition) -> Evidence:
    """The test under the default preset, which is the one whose error rates were measured."""
    return edition.remember(
        "evidence",
        lambda: judge_subgroups(edition.counts, seed=edition.seed, depth=None, runner=edition.runner),
    )


def evidence_tasks(edition: Edition) -> list[Task]:
    """The fits with which that test starts."""
    return [candidate_task(model, edition.counts, edition.seed) for model in candidates().values()]


def richer_tasks(edition: Edition) -> dict[str, Task]:
    """Mixtures that may well not converge, and so get a low cap."""
    models = {
        FULL: candidates()[FULL],
        "three groups, uncorrelated within": Model.preset(population="mixture", subgroups=3),
    }
    return {name: Task(model, edition.counts, edition.doubtful_sampling()) for name, model in models.items()}


def paper_criteria(edition: Edition) -> pd.DataFrame:
    """The paper's analysis, run on the data and on data sets simulated from each of its two fitted models.

    One row a data set. What a fit that did not converge would have given is left empty.
    """
    return edition.remember("paper-criteria", lambda: _paper_criteria(edition))


def _paper_criteria(edition: Edition) -> pd.DataFrame:
    tasks = reproduction_tasks(edition)
    fitted = edition.run({source: tasks[name] for source, name in SOURCES.items()})
    replicates: dict[tuple[str, int, str], Task] = {}
    for position, (source, fit) in enumerate(fitted.items()):
        for number in range(DATA_SETS[edition.depth] * fit.converged):
            rng = np.random.default_rng([edition.seed, position, number])
            counts, sampling = replicate_counts(fit, rng), _sampling(int(rng.integers(2**31)))
            replicates |= {
                (source, number, name): Task(each.model, counts, sampling) for name, each in fitted.items()
            }
    fits = iter(edition.run(replicates).items())
    rows = [_criteria(REAL, *fitted.values(), seed=edition.seed)]
    for ((source, *_), single), (_, mixture) in zip(fits, fits, strict=True):
        rows.append(_criteria(source, single, mixture, seed=edition.seed))
    return pd.DataFrame(rows, columns=["source", "converged", *CRITERIA])


def criteria_table(criteria: pd.DataFrame) -> pd.DataFrame:
    """For each source: how many data sets met each criterion. One that failed to fit meets none."""
    met = criteria.assign(
        data_sets=True,
        two_clusters=criteria["clusters"] == 2,
        share_outside_rope=criteria["pr_rope"] <= SHARE_CRITERION,
        mixture_predicts_better=criteria["gain"] > 0,
    )
    columns = ["data_sets", "converged", "two_clusters", "share_outside_rope", "mixture_predicts_better"]
    return met.groupby("source", sort=False)[columns].sum()


def _sampling(seed: int) -> Sampling:
    return replace(replicate_sampling(seed), kept_draws=80)


def _criteria(source: str, single: Fit, mixture: Fit, *, seed: int) -> dict[str, object]:
    # scikit-learn and somoclu are slow to load, and most chapters need only the verdict.
    from paper.analyses.correlations import mean_memory_weights
    from paper.analyses.map import cluster_participants

    row: dict[str, object] = {"source": source, "converged": single.converged and mixture.converged}
    if not row["converged"]:
        return row
    share = mixture.posterior["share"].sel(subgroup=1).to_numpy()
    last_effect = single.counts.design.n_old_cells - 1
    proactive = np.exp(mixture.posterior["mean"].to_numpy()[..., last_effect].mean(axis=(0, 1)))
    gain = difference(*(leave_one_out(fit)["elpd"] for fit in (mixture, single)))
    return row | {
        "gain": gain.elpd,
        "gain_se": gain.se,
        "clusters": cluster_participants(mean_memory_weights(single), seed=seed, n_epochs=250).n_clusters,
        "share": share.mean(),
        "pr_rope": (share < SHARE_ROPE[1]).mean(),
        "proactive_1": proactive[0],
        "proactive_2": proactive[1],
    }
