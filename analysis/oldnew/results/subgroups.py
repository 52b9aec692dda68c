"""A test for two subgroups that can say no.

The verdict is `two groups` only if a mixture converges and predicts left-out participants better, by more than
two standard errors, than both a normal population and a single-peaked one that may be skewed or flat. It is
`one population` only if it does not even beat the normal one, and data simulated from it would have scored
clearly better.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from oldnew.data.counts import Counts
from oldnew.inference.fit import Fit
from oldnew.inference.prediction import replicate_counts
from oldnew.inference.runner import Runner
from oldnew.inference.task import Sampling, Task
from oldnew.models.model import Model
from oldnew.models.priors import Preset
from oldnew.present.notation import number
from oldnew.results.estimates import prediction_margin
from oldnew.results.populations import (
    FULL,
    NORMAL,
    UNIMODAL,
    Comparison,
    candidates,
    compare_populations,
)
from oldnew.results.scores import STANDARD_ERRORS, difference

Verdict = Literal["two groups", "one population", "undecided"]

# Replicates come in rounds, and stop once one of them has scored no better than the data.
ROUNDS = (3, 3, 4)


@dataclass(frozen=True, eq=False, repr=False)
class Evidence:
    """The verdict on subgroups, and what it rests on.

    Parameters
    ----------
    simulated
        The mixture's gain over one population in each data set simulated from it; NaN where a fit failed.
    refit
        The mixture at the depth that was asked for.
    """

    comparison: Comparison
    simulated: tuple[float, ...] = ()
    refit: Fit | None = None

    @property
    def verdict(self) -> Verdict:
        if self.comparison.two_groups:
            return "two groups" if self.refit is None or self.refit.converged else "undecided"
        return "one population" if self._groups_would_have_shown() else "undecided"

    @property
    def mixture(self) -> Fit | None:
        """The converged mixture, whose share and profiles are to be read beside the verdict."""
        return self.refit if self.refit is not None and self.refit.converged else None

    @property
    def table(self) -> pd.DataFrame:
        return self.comparison.table()

    @property
    def explanation(self) -> str:
        comparison = self.comparison
        if comparison.mixture is None and FULL in comparison.scores:
            return (
                "Only the groups with correlation inside them converged with reliable scores, and they were not "
                "shown to predict better than one population. So these data show no stable groups."
            )
        if comparison.mixture is None:
            return (
                "No model of two groups converged with reliable scores, so these data show no stable groups."
            )
        rivals = [rival for rival in (NORMAL, UNIMODAL) if rival in comparison.fits]
        sentences = [f"The best model of groups had {comparison.mixture}.", *map(self._against, rivals)]
        if self.simulated:
            sentences.append(self._simulation())
        if comparison.two_groups and self.verdict == "undecided":
            sentences.append("But the two groups did not converge in a longer run.")
        conclusion = {
            "two groups": "So two groups describe these people better than any single population that was tried.",
            "one population": "Groups like the fitted ones would have shown, so one population describes these "
            "people better. Groups too alike for these data to tell apart remain possible.",
            "undecided": "So these data neither show two groups nor rule them out.",
        }
        return " ".join([*sentences, conclusion[self.verdict]])

    def to_json(self) -> str:
        """What `verdict.json` holds."""
        return json.dumps(
            {
                "verdict": self.verdict,
                "explanation": self.explanation,
                "mixture": self.comparison.mixture,
                "models": json.loads(self.table.to_json(orient="records")),
                "simulated_gains": [None if np.isnan(gain) else gain for gain in self.simulated],
            },
            indent=2,
            ensure_ascii=False,
        )

    def __repr__(self) -> str:
        return f"Verdict: {self.verdict}. {self.explanation}"

    def _against(self, rival: str) -> str:
        if (gain := self.comparison.gain(rival)) is None:
            return f"The model of {rival} did not converge with reliable scores, so it could not be compared."
        how = "better than" if gain.z > 0 else "worse than"
        return (
            f"It predicted left-out participants {how if abs(gain.z) > STANDARD_ERRORS else 'about as well as'} "
            f"{rival} (difference in ELPD {_signed(gain.elpd)}, standard error {gain.se:.1f})."
        )

    def _simulation(self) -> str:
        gains = np.array(self.simulated)
        fitted = sorted(gains[~np.isnan(gains)])
        outcomes = [f"{len(gains) - len(fitted)} could not be scored"] * (len(fitted) < len(gains))
        if fitted:
            span = " to ".join(dict.fromkeys(map(_signed, (fitted[0], fitted[-1]))))
            outcomes.append(f"{len(fitted)} gave it a difference of {span} from {NORMAL}")
        return f"Of {len(gains)} data sets simulated from that model, {' and '.join(outcomes)}."

    def _groups_would_have_shown(self) -> bool:
        observed = self.comparison.gain(NORMAL)
        return (
            observed is not None
            and len(self.simulated) >= sum(ROUNDS)
            and clearly_below(observed.elpd, self.simulated)
        )


def clearly_below(observed: float, simulated: Sequence[float]) -> bool:
    """Whether the data's gain lies under the prediction interval of the simulated gains, which favour groups.

    A replicate that failed counts as having scored no better than the data.
    """
    gains = np.nan_to_num(simulated, nan=observed)
    margin = prediction_margin(gains.std(ddof=1), len(gains))
    return bool(gains.mean() > 0 and observed < gains.mean() - margin)


def judge_subgroups(
    counts: Counts,
    *,
    likelihood: str = "2ht",
    preset: Preset = "default",
    priors: dict[str, str] | None = None,
    seed: int = 1,
    depth: str | None = "standard",
    runner: Runner | None = None,
) -> Evidence:
    """Are there two latent subgroups? `depth` is that of the mixture which is returned; None skips it."""
    runner = runner or Runner()
    sampling = None if depth is None else Sampling.at(depth, seed=seed)
    models = candidates(likelihood, preset, priors)
    [evidence] = judge_each([(counts, seed)], models, runner, complete=True)
    if sampling is None or evidence.comparison.mixture is None:
        return evidence
    [refit] = runner.run(
        [Task(models[evidence.comparison.mixture], counts, sampling)], label="Fitting the groups"
    )
    return replace(evidence, refit=refit)


def judge_each(
    datasets: Sequence[tuple[Counts, int]],
    models: dict[str, Model],
    runner: Runner,
    *,
    complete: bool = False,
) -> list[Evidence]:
    """The test on many pairs of counts and seed at once, so that all cores have work."""
    found = [
        Evidence(comparison)
        for comparison in compare_populations(datasets, models, runner, complete=complete)
    ]
    for size in ROUNDS:
        pending = [index for index, evidence in enumerate(found) if _needs_replicates(evidence)]
        tasks = [task for index in pending for task in _replicate_tasks(found[index], size)]
        fits = iter(runner.run(tasks, label="Simulating from the groups"))
        for index in pending:
            gains = tuple(replicate_gain(next(fits), next(fits)) for _ in range(size))
            found[index] = replace(found[index], simulated=found[index].simulated + gains)
    return found


def replicate_gain(mixture: Fit, single: Fit) -> float:
    """NaN unless both fits can be scored, by the rule that holds for the data."""
    scores = Comparison.of({"mixture": mixture, "single": single}).scores
    return difference(*scores.values()).elpd if len(scores) == 2 else float("nan")


def replicate_sampling(seed: int) -> Sampling:
    """Enough for a total score, which settles long before any one parameter does."""
    return replace(
        Sampling.replicate(seed=seed), ess=50, r_hat=1.1, max_draws=1200, kept_draws=1, scored_draws=50
    )


def _needs_replicates(evidence: Evidence) -> bool:
    comparison = evidence.comparison
    observed = comparison.gain(NORMAL)
    # Where groups beat the normal population, the fitted ones may only stand in for groups of another form.
    if observed is None or comparison.beats(NORMAL):
        return False
    gains = np.array(evidence.simulated)
    return not (gains <= observed.elpd).any() and np.isnan(gains).sum() < 2


def _replicate_tasks(evidence: Evidence, size: int) -> list[Task]:
    fits, done = evidence.comparison.fits, len(evidence.simulated)
    mixture, single = fits[str(evidence.comparison.mixture)], fits[NORMAL]
    tasks = []
    for replicate in range(done, done + size):
        rng = np.random.default_rng([mixture.task.sampling.seed, replicate])
        counts, sampling = replicate_counts(mixture, rng), replicate_sampling(int(rng.integers(2**31)))
        tasks += [Task(mixture.model, counts, sampling), Task(single.model, counts, sampling)]
    return tasks


def _signed(value: float) -> str:
    return number(value, 1, signed=True)
