"""All that a report shows: run once, saved in the report's folder, and read back by its notebook."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from oldnew.data.counts import Counts
from oldnew.data.experiment import Experiment
from oldnew.errors import InputError, OldnewError
from oldnew.inference.runner import Runner
from oldnew.inference.task import Task
from oldnew.reporting import steps
from oldnew.reporting.result import Result
from oldnew.reporting.settings import Settings
from oldnew.results.likelihoods import COMPARED, Ranking, rank_likelihoods

MOST_COVARIATES = 4
RECORD, CURVES = "analysis.json", "covariates"
FILES = (*steps.FIT_FILES, *steps.COMPARISON_FILES, *steps.SUBGROUP_FILES, RECORD, CURVES)


@dataclass(frozen=True, eq=False)
class Analysis:
    """The results behind a report. Every fit here converged; `omissions` says what did not, or was not tried."""

    settings: Settings
    notes: list[str]
    omissions: list[str]
    fit: Result
    ranking: Ranking
    verdict: dict[str, Any]
    mixture: Result | None
    learning: steps.Learning | None
    curves: dict[str, Result]

    @property
    def counts(self) -> Counts:
        return self.fit.counts

    @classmethod
    def load(cls, folder: Path | str) -> "Analysis":
        """From the folder that `oldnew report` wrote."""
        folder = Path(folder)
        if not (folder / RECORD).is_file():
            raise InputError(f"{folder} holds no {RECORD}. Name the folder that `oldnew report` wrote.")
        record = json.loads((folder / RECORD).read_bytes())
        return cls(
            Settings(**record["settings"]),
            record["notes"],
            record["omissions"],
            Result.load(folder / "fit.nc"),
            Ranking(pd.DataFrame(record["comparison"])),
            record["subgroups"],
            Result.load(folder / "mixture.nc") if record["mixture"] else None,
            _learning(**record["learning"]) if record["learning"] else None,
            {name: Result.load(folder / file) for name, file in record["curves"].items()},
        )


def run_analysis(
    experiment: Experiment, settings: Settings, names: list[str], runner: Runner, folder: Path
) -> None:
    """Fit everything, and save it in `folder`. Only the chosen model's failure is an error."""
    counts = experiment.counts
    fit = Result.of(runner.run([settings.task(counts)], label="Fitting the model")[0].checked())
    steps.write_fit(fit, folder)

    learning, curve_tasks, omissions = _plan_covariates(experiment, settings, names)
    rivals = [settings.task(counts, likelihood=name) for name in COMPARED if name != settings.model]
    others = runner.run([*rivals, *curve_tasks.values()], label="Fitting the other models")
    ranking = rank_likelihoods([fit, *others[: len(rivals)]], runner)
    steps.write_comparison(ranking, folder)
    curves: dict[str, str] = {}
    for name, curve in zip(curve_tasks, others[len(rivals) :], strict=True):
        if problems := curve.diagnostics.problems(curve.task.sampling):
            omissions.append(f"The model along “{name}” did not converge: {'; '.join(problems)}.")
        else:
            curves[name] = f"{CURVES}/{len(curves) + 1}.nc"
            curve.save(folder / curves[name])

    evidence = steps.find_subgroups(counts, settings, runner)
    steps.write_subgroups(evidence, folder)
    record = {
        "settings": asdict(settings),
        "notes": experiment.notes,
        "omissions": omissions,
        "comparison": ranking.table.to_dict("list"),
        "subgroups": json.loads(evidence.to_json()),
        "mixture": evidence.mixture is not None,
        "learning": learning
        and vars(learning) | {"trials": learning.trials.to_dict("list"), "rates": learning.rates.to_dict()},
        "curves": curves,
    }
    (folder / RECORD).write_text(json.dumps(record), "utf-8")


def _plan_covariates(
    experiment: Experiment, settings: Settings, names: list[str]
) -> tuple[steps.Learning | None, dict[str, Task], list[str]]:
    learning, tasks, omissions = None, {}, []
    if experiment.expectancy is not None:
        try:
            learning = steps.learn(experiment, settings)
        except OldnewError as error:
            omissions.append(f"There are no learning rates. {error}")
            names = [name for name in names if name != steps.LEARNING_RATE]
    for name in names[:MOST_COVARIATES]:
        try:
            tasks[name] = steps.curve_task(experiment, settings, [name], learning)
        except InputError as error:
            omissions.append(f"There is no model along “{name}”. {error}")
    if rest := names[MOST_COVARIATES:]:
        omissions.append(
            f"A report takes {MOST_COVARIATES} covariates, so these were not analysed: {', '.join(rest)}."
        )
    return learning, tasks, omissions


def _learning(trials: dict[str, list], rates: dict[str, float], missed: Any, mode: str) -> steps.Learning:
    series = pd.Series(rates, name=steps.LEARNING_RATE).rename_axis("participant")
    return steps.Learning(pd.DataFrame(trials), series, missed, mode)
