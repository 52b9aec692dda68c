"""The analyses that the verbs and the report share, and the files that each of them writes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
from scipy.special import logit

from oldnew.data.experiment import Experiment
from oldnew.data.write import write_csv
from oldnew.errors import InputError
from oldnew.inference.fit import Fit
from oldnew.inference.runner import Runner
from oldnew.inference.task import Task
from oldnew.models.importing import quietly
from oldnew.models.learning import Missed
from oldnew.models.model import parse_formulas
from oldnew.models.presets import PRESETS
from oldnew.reporting.outcomes import Comparison, Subgroups
from oldnew.reporting.result import Result
from oldnew.reporting.settings import Settings
from oldnew.results.ranking import rank_models
from oldnew.results.subgroups.evidence import weigh_subgroups

LEARNING_RATE = "learning_rate"
FIT_FILES = ("fit.nc", "summary.csv", "effects.csv", "participants.csv", "curves.csv", "roc.csv")
COMPARISON_FILES = ("comparison.csv",)
SUBGROUP_FILES = ("verdict.json", "mixture.nc", "mixture.csv", "membership.csv")
# Where the test finds no groups, a mixture's chains may wander for hours. They then get so many draws an ESS.
DOUBTFUL_DRAWS = 1.5


@dataclass(frozen=True, eq=False)
class Learning:
    """The learning trials and the rates fitted to them. `missed` and `mode` are those of `LearningFit`."""

    trials: pd.DataFrame
    rates: pd.Series
    missed: Missed
    mode: str


def learn(experiment: Experiment, settings: Settings) -> Learning:
    # Reading a saved analysis should not have to wait for PyMC to load.
    with quietly():
        from oldnew.inference.learning import fit_learning

    found = fit_learning(experiment.expectancy, missed=PRESETS[settings.preset].missed_expectancy)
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
    return settings.task(
        experiment, population="gp", covariates=pd.DataFrame({name: columns[name] for name in names})
    )


def comparison_tasks(
    models: Mapping[str, Experiment],
    settings: Settings,
    priors: Mapping[str, str],
    formulas: Sequence[str] = (),
) -> list[Task]:
    """For each model and its reading of the data. Each adds those of the `priors` and `formulas` that it can take.

    With item effects, nearly everyone would have to be scored by a refit, so they are left out unless asked for.
    """
    parsed = parse_formulas(formulas)
    asked = settings.items or any(each.items for each in (*settings.declared().formulas, *parsed))
    rivals = [
        replace(settings, model=name, priors={}, items=settings.items if asked else False) for name in models
    ]
    declared = [rival.declared() for rival in rivals]
    if len({model.label for model in declared}) < max(2, len(declared)):
        raise InputError("A comparison needs at least two models, with different names.")
    if len({model.family.kind for model in declared}) > 1:
        kinds = "; ".join(f"{model.label} takes {model.family.kind}" for model in declared)
        raise InputError(f"Models of different answers cannot be ranked against each other: {kinds}.")
    _refuse_unknown("prior", priors, [name for model in declared for name in model.priors])
    named = [formula.parameter for formula in parsed]
    _refuse_unknown("parameter", named, [name for model in declared for name in model.parameters])
    tasks = []
    for rival, model, experiment in zip(rivals, declared, models.values(), strict=True):
        own_priors = {name: priors[name] for name in model.priors if name in priors}
        own_formulas = [text for text, name in zip(formulas, named, strict=True) if name in model.parameters]
        own = replace(rival, priors=own_priors, formulas=(*rival.formulas, *own_formulas))
        tasks.append(own.task(experiment, compared=True))
    if len({frozenset(frozenset(tree.answers) for tree in task.counts.design.trees) for task in tasks}) > 1:
        raise InputError(
            "These trees have different categories, so they cannot be ranked against each other."
        )
    return tasks


def _refuse_unknown(what: str, names: Iterable[str], known: list[str]) -> None:
    if unknown := [name for name in names if name not in known]:
        valid = ", ".join(dict.fromkeys(known))
        raise InputError(f"These models have no {what} called {unknown[0]!r}. They have: {valid}.")


def compare_models(fits: Sequence[Fit], runner: Runner) -> Comparison:
    """It is an error only if none of them converged."""
    if not any(fit.converged for fit in fits):
        fits[0].checked()
    return Comparison(**vars(rank_models(fits, runner)))


def find_subgroups(experiment: Experiment, settings: Settings, runner: Runner) -> Subgroups:
    """The test, and then the mixture, which carries the verdict."""
    mixture = settings.task(experiment, population="mixture")
    evidence = weigh_subgroups(settings.task(experiment), runner)
    if evidence.verdict != "two groups":
        most = max(1000, int(DOUBTFUL_DRAWS * mixture.sampling.ess))
        mixture = mixture.sampled(replace(mixture.sampling, max_draws=most))
    [fit] = runner.run([mixture], label="Fitting the mixture")
    return Subgroups(
        evidence, Result.of(fit, settings.rules, verdict=evidence.verdict) if fit.converged else None
    )


def write_fit(fit: Result, folder: Path) -> None:
    write_csv(fit.summary(), folder / "summary.csv")
    write_csv(fit.effects(), folder / "effects.csv")
    write_csv(fit.by_participant(), folder / "participants.csv")
    if fit.task.covariates is not None:
        write_csv(fit.curves(), folder / "curves.csv")
    if fit.counts.design.scales:
        write_csv(fit.roc(), folder / "roc.csv")
    fit.save(folder / "fit.nc")


def write_comparison(comparison: Comparison, folder: Path) -> None:
    write_csv(comparison.table, folder / "comparison.csv")


def write_subgroups(subgroups: Subgroups, folder: Path) -> None:
    """Participants are assigned to subgroups only if there are any."""
    (folder / "verdict.json").write_text(subgroups.to_json() + "\n", "utf-8")
    if (mixture := subgroups.mixture) is None:
        return
    mixture.save(folder / "mixture.nc")
    write_csv(mixture.summary(), folder / "mixture.csv")
    if subgroups.verdict == "two groups":
        membership = mixture.participants["membership"].mean(["chain", "draw"]).to_dataframe("probability")
        write_csv(membership.assign(verdict=subgroups.verdict), folder / "membership.csv", index=True)
