"""Which likelihood predicts new participants best, with a refit wherever importance sampling fails."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from oldnew.errors import InputError
from oldnew.inference.fit import Fit
from oldnew.inference.runner import Runner
from oldnew.inference.task import Sampling, Task
from oldnew.present.notation import listing
from oldnew.results.scores import (
    STANDARD_ERRORS,
    difference,
    held_out_scores,
    leave_one_out,
    unreliable,
)

COMPARED = ("2ht", "1ht", "sdt")
MOST_REFITS = 8
# A smaller difference changes predictions too little to matter, and its standard error is not to be trusted.
SMALLEST_DIFFERENCE = 4
CRITERION_CAVEAT = (
    "SDT can lose merely because its criterion counts from the new items and is taken to be independent of d′; "
    "the model sdt-centred tests that."
)
COLUMNS = ["model", "converged", "elpd", "difference", "se", "highest_pareto_k", "refitted", "unreliable"]


@dataclass(frozen=True, eq=False, repr=False)
class Ranking:
    """The likelihoods, the best first.

    In `table`, `difference` is a model's `elpd` less the best one's, and `se` its standard error. Of the
    participants with a high Pareto k, some were `refitted`, and the scores of the rest remain `unreliable`.
    """

    table: pd.DataFrame

    @property
    def explanation(self) -> str:
        scored = self.table[self.table["converged"]]
        failed = self.table.loc[~self.table["converged"], "model"]
        sentences = [f"{model} did not converge, so it has no score." for model in failed]
        if len(scored) < 2:
            return " ".join([*sentences, "That leaves nothing to compare."])
        if doubtful := [
            f"{row.unreliable} under {row.model}" for row in scored.itertuples() if row.unreliable
        ]:
            cause = f"some participants' scores are unreliable ({', '.join(doubtful)})"
            return " ".join([f"No model is named the best, because {cause}.", *sentences])
        best, others = scored["model"].iloc[0], scored.iloc[1:]
        clear = -others["difference"] > np.maximum(STANDARD_ERRORS * others["se"], SMALLEST_DIFFERENCE)
        level, worse = listing([best, *others["model"][~clear]]), listing(others["model"][clear], empty="")
        if clear.all():
            finding = f"{best} predicts left-out participants clearly better than {worse}."
        else:
            finding = f"These data do not separate {level}" + (
                f"; they favour these over {worse}." if worse else "."
            )
        if "SDT" in set(others["model"][clear]) and "SDT (centred)" not in set(scored["model"]):
            sentences.append(CRITERION_CAVEAT)
        return " ".join([finding, *sentences])

    def __repr__(self) -> str:
        return f"{self.explanation}\n\n{self.table.round(2).to_string(index=False)}"


def rank_likelihoods(fits: Sequence[Fit], runner: Runner) -> Ranking:
    """Leave one participant out, for fits of different likelihoods to the same counts."""
    left_out = {fit.model.definition.label: leave_one_out(fit) for fit in fits if fit.converged}
    doubted = [
        (fit.model.definition.label, task)
        for fit in fits
        if fit.converged
        for task in _refit_tasks(fit, left_out[fit.model.definition.label]["pareto_k"])
    ]
    for scores in left_out.values():
        scores["refitted"] = False
    refits = runner.run([task for _, task in doubted], label="Refitting without influential participants")
    for (label, _), refit in zip(doubted, refits, strict=True):
        if refit.converged:
            [(participant, elpd)] = held_out_scores(refit).items()
            left_out[label].loc[participant, ["elpd", "refitted"]] = elpd, True
    return rank_scores({fit.model.definition.label: left_out.get(fit.model.definition.label) for fit in fits})


def rank_scores(left_out: dict[str, pd.DataFrame | None]) -> Ranking:
    """From each model's `elpd`, `pareto_k` and `refitted` by participant; None where it did not converge."""
    scored = {label: scores for label, scores in left_out.items() if scores is not None}
    order = sorted(scored, key=lambda label: -scored[label]["elpd"].sum())
    rows: list[tuple[object, ...]] = []
    for label in order:
        scores = scored[label]
        doubtful = unreliable(scores["pareto_k"]) & ~scores["refitted"]
        gap = difference(scores["elpd"], scored[order[0]]["elpd"])
        checks = scores["pareto_k"].max(), scores["refitted"].sum(), doubtful.sum()
        rows.append((label, True, scores["elpd"].sum(), *gap, *checks))
    rows += [(label, False, *[np.nan] * 4, 0, 0) for label in left_out if label not in scored]
    return Ranking(pd.DataFrame(rows, columns=COLUMNS))


def _refit_tasks(fit: Fit, pareto_k: pd.Series) -> list[Task]:
    """One for each participant whose score is in doubt, unless there are too many for that to settle it."""
    doubted = pareto_k.index[unreliable(pareto_k)]
    sampling = replace(Sampling.replicate(seed=fit.task.sampling.seed), kept_draws=1, scored_draws=150)
    try:
        tasks = [replace(fit.task, sampling=sampling, held_out=(participant,)) for participant in doubted]
    except InputError:  # Without one of them, the model is not identified.
        return []
    return tasks if len(tasks) <= MOST_REFITS else []
