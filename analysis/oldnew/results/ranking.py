"""Which model predicts new participants best, with refits wherever importance sampling fails."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from oldnew.data.design import Kind
from oldnew.errors import InputError
from oldnew.inference.fit import Fit
from oldnew.inference.runner import Runner
from oldnew.inference.task import Sampling, Task
from oldnew.results.scores import STANDARD_ERRORS, difference, held_out_scores, leave_one_out

COMPARED = {
    "old/new": ("2ht", "1ht", "sdt"),
    "ratings": ("uvsd", "evsd", "dpsd", "2ht-ratings"),
    "categories": (),
}
MOST_REFITS = 8
# A smaller difference changes predictions too little to matter, and its standard error is not to be trusted.
SMALLEST_DIFFERENCE = 4
COLUMNS = [
    *("model", "converged", "elpd", "difference", "se"),
    *("highest_pareto_k", "refitted", "unreliable", "pareto_k_limit", "clearly_worse"),
]


@dataclass(frozen=True, eq=False, repr=False)
class Ranking:
    """The models of one kind of answer, the best first.

    In `table`, `difference` is a model's `elpd` less the best one's, and `se` its standard error. Of the
    participants with a high Pareto k, some were `refitted`, and the scores of the rest remain `unreliable`.
    While any do, no model is `clearly_worse`.
    """

    table: pd.DataFrame
    kind: Kind


def rank_models(fits: Sequence[Fit], runner: Runner) -> Ranking:
    """Leave one participant out, for fits of different models to the same answers."""
    if len(kinds := {fit.counts.design.kind for fit in fits}) > 1:
        raise InputError("Models of different answers cannot be ranked against each other.")
    scored = {fit.model.label: fit for fit in fits if fit.converged}
    left_out = {label: leave_one_out(fit).assign(refitted=False) for label, fit in scored.items()}
    doubted = {label: list(scores.index[scores["unreliable"]]) for label, scores in left_out.items()}
    everyone = sorted({participant for some in doubted.values() for participant in some})
    # Where several must share a refit, every model is held to the same ones, since fewer people then inform it.
    if any(len(some) > MOST_REFITS for some in doubted.values()):
        doubted = dict.fromkeys(doubted, everyone)
    tasks = [(label, task) for label, some in doubted.items() for task in _refit_tasks(scored[label], some)]
    refits = runner.run([task for _, task in tasks], label="Refitting without influential participants")
    for (label, _), refit in zip(tasks, refits, strict=True):
        if refit.converged:
            elpd = held_out_scores(refit)
            left_out[label].loc[elpd.index, "elpd"] = elpd
            left_out[label].loc[elpd.index, ["refitted", "unreliable"]] = True, False
    return Ranking(rank_scores({fit.model.label: left_out.get(fit.model.label) for fit in fits}), kinds.pop())


def rank_scores(left_out: dict[str, pd.DataFrame | None]) -> pd.DataFrame:
    """From each model's `leave_one_out` with a column `refitted`; None where it did not converge."""
    scored = {label: scores for label, scores in left_out.items() if scores is not None}
    order = sorted(scored, key=lambda label: -scored[label]["elpd"].sum())
    trusted = not any(scores["unreliable"].any() for scores in scored.values())
    rows: list[tuple[object, ...]] = []
    for label in order:
        scores = scored[label]
        gap = difference(scores["elpd"], scored[order[0]]["elpd"])
        worse = trusted and -gap.elpd > max(STANDARD_ERRORS * gap.se, SMALLEST_DIFFERENCE)
        checks = scores["pareto_k"].max(), *scores[["refitted", "unreliable"]].sum(), scores["limit"].max()
        rows.append((label, True, scores["elpd"].sum(), *gap, *checks, worse))
    rows += [(label, False, *[np.nan] * 4, 0, 0, np.nan, False) for label in left_out if label not in scored]
    return pd.DataFrame(rows, columns=COLUMNS)


def _refit_tasks(fit: Fit, doubted: list[str]) -> list[Task]:
    sampling = replace(Sampling.replicate(seed=fit.task.sampling.seed), max_draws=6000, scored_draws=150)
    sampling = replace(sampling, kept_draws=150 if fit.structure.item_parts else 1)
    shares = [tuple(doubted[start::MOST_REFITS]) for start in range(min(len(doubted), MOST_REFITS))]
    try:
        return [replace(fit.task, sampling=sampling, held_out=some) for some in shares]
    except InputError:  # Without them, the model is not identified.
        return []
