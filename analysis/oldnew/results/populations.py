"""One population against two subgroups, on participants left out one at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from oldnew.data.counts import Counts
from oldnew.inference.fit import Fit
from oldnew.inference.runner import Runner
from oldnew.inference.task import Sampling, Task
from oldnew.models.model import Model
from oldnew.models.priors import Preset
from oldnew.results.scores import (
    STANDARD_ERRORS,
    Difference,
    difference,
    leave_one_out,
    unreliable,
)

NORMAL, UNIMODAL = "one normal population", "one skewed or flat population"
DIAGONAL, FULL = "two groups, uncorrelated within", "two groups, correlated within"
# Beyond this share of participants with an unreliable score, a model's total means little.
MOST_UNRELIABLE = 0.1


def candidates(
    likelihood: str = "2ht", preset: Preset = "default", priors: dict[str, str] | None = None
) -> dict[str, Model]:
    settings: dict[str, dict[str, Any]] = {
        NORMAL: {"population": "normal"},
        UNIMODAL: {"population": "unimodal"},
        DIAGONAL: {"population": "mixture"},
        FULL: {"population": "mixture", "covariance": "full"},
    }
    return {
        name: Model.preset(preset, likelihood=likelihood, priors=priors, **chosen)
        for name, chosen in settings.items()
    }


@dataclass(frozen=True, eq=False)
class Comparison:
    """The fits to one data set, and the participants' scores under those that can be scored."""

    fits: dict[str, Fit]
    scores: dict[str, pd.Series]

    @classmethod
    def of(cls, fits: dict[str, Fit]) -> "Comparison":
        left_out = {name: leave_one_out(fit) for name, fit in fits.items() if fit.converged}
        return cls(
            fits,
            {
                name: table["elpd"]
                for name, table in left_out.items()
                if unreliable(table["pareto_k"]).mean() <= MOST_UNRELIABLE
            },
        )

    @property
    def mixture(self) -> str | None:
        """The mixture that predicts best, if any can be scored.

        With correlation inside its groups a mixture can simply imitate the normal population. So that one
        counts as a claim of groups only where it does better.
        """
        totals = {name: scores.sum() for name, scores in self.scores.items()}
        if FULL in totals and totals[FULL] <= totals.get(NORMAL, float("inf")):
            del totals[FULL]
        return max(
            (name for name in (DIAGONAL, FULL) if name in totals), key=totals.__getitem__, default=None
        )

    def gain(self, rival: str) -> Difference | None:
        """How much better that mixture predicts than a rival."""
        if self.mixture is None or rival not in self.scores:
            return None
        return difference(self.scores[self.mixture], self.scores[rival])

    def beats(self, rival: str) -> bool:
        gain = self.gain(rival)
        return gain is not None and gain.z > STANDARD_ERRORS

    @property
    def two_groups(self) -> bool:
        return self.beats(NORMAL) and self.beats(UNIMODAL)

    def table(self) -> pd.DataFrame:
        """Each model's ELPD, and its difference from the normal population's. Empty where it has no score."""
        rows = []
        for name, fit in self.fits.items():
            row = {"model": name, "converged": fit.converged}
            if name in self.scores:
                row["elpd"] = self.scores[name].sum()
                if name != NORMAL and NORMAL in self.scores:
                    row["difference"], row["se"] = difference(self.scores[name], self.scores[NORMAL])
            rows.append(row)
        return pd.DataFrame(rows, columns=["model", "converged", "elpd", "difference", "se"])


def compare_populations(
    datasets: Sequence[tuple[Counts, int]],
    models: dict[str, Model],
    runner: Runner,
    *,
    complete: bool = False,
) -> list[Comparison]:
    """Compare the candidates on each pair of counts and seed.

    The skewed or flat population is fitted only where it could change the verdict, unless `complete`.
    """

    def fit(wanted: list[tuple[int, str]]) -> None:
        tasks = [candidate_task(models[name], *datasets[index]) for index, name in wanted]
        for (index, name), done in zip(wanted, runner.run(tasks, label="Comparing populations"), strict=True):
            fits[index][name] = done
        for index in {index for index, _ in wanted}:
            comparisons[index] = Comparison.of(
                {name: fits[index][name] for name in models if name in fits[index]}
            )

    fits: list[dict[str, Fit]] = [{} for _ in datasets]
    comparisons = [Comparison({}, {}) for _ in datasets]
    first = [name for name in models if complete or name != UNIMODAL]
    # A single memory weight has nothing to correlate with.
    fit(
        [
            (index, name)
            for name in first
            for index, (counts, _) in enumerate(datasets)
            if name != FULL or counts.design.n_old_cells > 1
        ]
    )
    fit(
        [(index, UNIMODAL) for index, found in enumerate(comparisons) if not complete and found.beats(NORMAL)]
    )
    return comparisons


def candidate_task(model: Model, counts: Counts, seed: int) -> Task:
    """The same at every depth, so that the test's measured error rates hold for each use of it."""
    return Task(model, counts, replace(Sampling.replicate(seed=seed), kept_draws=1))
