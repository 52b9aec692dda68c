"""The analyses that the verbs and the report share, and the files that each of them writes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
from scipy.special import logit

from oldnew.data.counts import Counts
from oldnew.data.experiment import Experiment
from oldnew.data.write import write_csv
from oldnew.errors import InputError
from oldnew.inference.runner import Runner
from oldnew.inference.task import Task
from oldnew.models.basis import Basis
from oldnew.models.learning import Missed
from oldnew.reporting.result import Result
from oldnew.reporting.settings import Settings
from oldnew.results.likelihoods import Ranking
from oldnew.results.subgroups import Evidence, judge_subgroups

LEARNING_RATE = "learning_rate"
FIT_FILES = ("fit.nc", "summary.csv", "participants.csv", "curves.csv")
COMPARISON_FILES = ("comparison.csv",)
SUBGROUP_FILES = ("verdict.json", "mixture.nc", "mixture.csv", "membership.csv")


@dataclass(frozen=True, eq=False)
class Learning:
    """The learning trials and the rates fitted to them. `missed` and `mode` are those of `LearningFit`."""

    trials: pd.DataFrame
    rates: pd.Series
    missed: Missed
    mode: str


def learn(experiment: Experiment, settings: Settings) -> Learning:
    # Reading a saved analysis should not have to wait for PyMC to load.
    from oldnew.inference.learning import fit_learning

    found = fit_learning(experiment.expectancy, missed="wrong" if settings.preset == "paper" else "omit")
    return Learning(experiment.expectancy, found.rates, found.missed, found.mode)


def covariate_names(experiment: Experiment, along: Sequence[str] | str | None = None) -> list[str]:
    """The covariates in `along`, or all that there are. Expectancy trials give one, `learning_rate`."""
    supplied = [] if experiment.covariates is None else list(experiment.covariates)
    known = [LEARNING_RATE] * (experiment.expectancy is not None) + supplied
    if known.count(LEARNING_RATE) > 1:
        raise InputError(
            f"The expectancy trials give a covariate {LEARNING_RATE!r}. Rename the one in your table."
        )
    names = known if along is None else list(dict.fromkeys([along] if isinstance(along, str) else along))
    if unknown := [name for name in names if name not in known]:
        remedy = f"Choose from: {', '.join(known)}." if known else "Give a table of covariates first."
        raise InputError(f"There is no covariate {unknown[0]!r}. {remedy}")
    return names


def curve_task(
    experiment: Experiment, settings: Settings, names: list[str], learning: Learning | None
) -> Task:
    """The Gaussian process on these covariates together. A fitted learning rate enters as its logit."""
    columns = {} if experiment.covariates is None else dict(experiment.covariates.items())
    columns |= {} if learning is None else {LEARNING_RATE: logit(learning.rates)}
    task = settings.task(experiment.counts, covariates=pd.DataFrame({name: columns[name] for name in names}))
    Basis.of(task.covariates)  # It refuses unusable covariates, which is better done before any sampling.
    return task


def find_subgroups(counts: Counts, settings: Settings, runner: Runner) -> Evidence:
    """The evidence, with a mixture that carries the verdict."""
    chosen = vars(settings).copy()
    evidence = judge_subgroups(counts, likelihood=chosen.pop("model"), runner=runner, **chosen)
    if evidence.mixture is None:
        return evidence
    return replace(evidence, refit=Result.of(evidence.mixture, verdict=evidence.verdict))


def write_fit(fit: Result, folder: Path) -> None:
    write_csv(fit.summary(), folder / "summary.csv")
    write_csv(fit.by_participant(), folder / "participants.csv")
    if fit.task.covariates is not None:
        write_csv(fit.curves(), folder / "curves.csv")
    fit.save(folder / "fit.nc")


def write_comparison(ranking: Ranking, folder: Path) -> None:
    write_csv(ranking.table, folder / "comparison.csv")


def write_subgroups(evidence: Evidence, folder: Path) -> None:
    """Participants are assigned to subgroups only if there are any."""
    (folder / "verdict.json").write_text(evidence.to_json() + "\n", "utf-8")
    if evidence.mixture is None:
        return
    mixture = Result.of(evidence.mixture)
    mixture.save(folder / "mixture.nc")
    write_csv(mixture.summary(), folder / "mixture.csv")
    if evidence.verdict == "two groups":
        membership = mixture.participants["membership"].mean(["chain", "draw"]).to_dataframe("probability")
        write_csv(membership.assign(verdict=evidence.verdict), folder / "membership.csv", index=True)
