"""All that a report shows: run once, saved in the report's folder, and read back by its notebook."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from oldnew.data.experiment import Experiment
from oldnew.errors import InputError, OldnewError
from oldnew.inference.fit import Fit
from oldnew.inference.runner import Runner
from oldnew.inference.task import Task
from oldnew.reporting import steps
from oldnew.reporting.command import report_command
from oldnew.reporting.inputs import file_names, without_paths
from oldnew.reporting.outcomes import Comparison
from oldnew.reporting.result import Result
from oldnew.reporting.rivals import plan_rivals
from oldnew.reporting.settings import Settings
from oldnew.results.classical.significance import CONFIDENCE
from oldnew.results.decisions import Rules
from oldnew.results.subgroups.positions import measures

MOST_COVARIATES = 4
RECORD, CURVES = "analysis.json", "covariates"


@dataclass(frozen=True)
class Provenance:
    """What a report says of its data and settings that no fit holds.

    `notes`, `cut` and `digest` are the experiment's. `confidence` is that of the classical tests' intervals.
    """

    command: str
    files: list[str]
    digest: str
    notes: list[str]
    cut: str
    has_ratings: bool
    equal: list[str]
    confidence: float


@dataclass(frozen=True, eq=False)
class Analysis:
    """The results behind a report. Every fit here converged; `omissions` says what did not, or was not tried.

    `subgroups` is what ``verdict.json`` holds, and there is a `mixture` only if that found two groups.
    """

    provenance: Provenance
    omissions: list[str]
    fit: Result
    comparison: Comparison | None
    compared_with_items: bool
    subgroups: dict[str, Any] | None
    mixture: Result | None
    learning: steps.Learning | None
    curves: dict[str, Result]

    @classmethod
    def load(cls, folder: Path | str) -> "Analysis":
        """From the folder that `oldnew report` wrote."""
        folder = Path(folder)
        if not (folder / RECORD).is_file():
            raise InputError(f"{folder} holds no {RECORD}. Name the folder that `oldnew report` wrote.")
        record = json.loads((folder / RECORD).read_bytes())

        def result(name: str) -> Result:
            return Result.of(Fit.load(folder / name), Rules(**record["rules"]))

        fit = result("fit.nc")
        return cls(
            Provenance(**record["provenance"]),
            record["omissions"],
            fit,
            record["comparison"] and Comparison(pd.DataFrame(record["comparison"]), fit.counts.design.kind),
            record["compared_with_items"],
            record["subgroups"],
            result("mixture.nc") if record["mixture"] else None,
            record["learning"] and _learning(**record["learning"]),
            {name: result(file) for name, file in record["curves"].items()},
        )


def run_analysis(
    experiment: Experiment,
    settings: Settings,
    folder: Path,
    *,
    along: Sequence[str],
    subgroups: bool,
    title: str | None,
    runner: Runner,
) -> None:
    """Fit everything, and save it in `folder`. Only the chosen model's failure is an error."""
    own, (compared, omissions) = settings.task(experiment), plan_rivals(experiment, settings)
    if subgroups:
        measures(own.structure)  # It refuses a model in which there can be none, before any sampling.
    reused = bool(compared) and compared[0].model == own.model
    fit = Result.of(
        runner.run([compared[0] if reused else own], label="Fitting the model")[0].checked(), settings.rules
    )
    steps.write_fit(fit, folder)

    learning, curve_tasks = _plan_covariates(experiment, settings, list(along), omissions)
    others = runner.run([*curve_tasks.values(), *compared[reused:]], label="Fitting the other models")
    curves = _save_curves(dict(zip(curve_tasks, others, strict=False)), folder, omissions)
    comparison = _compare([fit] * reused + others[len(curve_tasks) :], runner, folder, omissions)
    found = steps.find_subgroups(experiment, settings, runner) if subgroups else None
    if found:
        steps.write_subgroups(found, folder)
        if found.verdict == "two groups" and found.mixture is None:
            omissions.append("The mixture that would describe the two subgroups did not converge.")
    provenance = Provenance(
        command=report_command(experiment, settings, along=along, subgroups=subgroups, title=title),
        files=list(file_names(experiment).values()),
        digest=experiment.digest,
        notes=without_paths(experiment.notes, experiment),
        cut=experiment.cut,
        has_ratings=experiment.ratings is not None,
        equal=list(settings.equal),
        confidence=CONFIDENCE if settings.interval is None else settings.rules.interval,
    )
    record = {
        "provenance": vars(provenance),
        "rules": vars(settings.rules),
        "omissions": omissions,
        "comparison": comparison and comparison.table.to_dict("list"),
        "compared_with_items": any(task.structure.item_parts for task in compared),
        "subgroups": found and json.loads(found.to_json()),
        "mixture": bool(found and found.mixture and found.verdict == "two groups"),
        "learning": learning
        and vars(learning) | {"trials": learning.trials.to_dict("list"), "rates": learning.rates.to_dict()},
        "curves": curves,
    }
    (folder / RECORD).write_text(json.dumps(record), "utf-8")


def _plan_covariates(
    experiment: Experiment, settings: Settings, names: list[str], omissions: list[str]
) -> tuple[steps.Learning | None, dict[str, Task]]:
    learning, tasks = None, {}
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
    return learning, tasks


def _save_curves(fits: dict[str, Fit], folder: Path, omissions: list[str]) -> dict[str, str]:
    """The file of each that converged."""
    files: dict[str, str] = {}
    for name, fit in fits.items():
        if problems := fit.diagnostics.problems(fit.task.sampling):
            omissions.append(f"The model along “{name}” did not converge: {'; '.join(problems)}.")
        else:
            files[name] = f"{CURVES}/{len(files) + 1}.nc"
            fit.save(folder / files[name])
    return files


def _compare(fits: Sequence[Fit], runner: Runner, folder: Path, omissions: list[str]) -> Comparison | None:
    if not any(fit.converged for fit in fits):
        omissions += ["There is no comparison of models, as none of its fits converged."] * bool(fits)
        return None
    comparison = steps.compare_models(fits, runner)
    steps.write_comparison(comparison, folder)
    return comparison


def _learning(trials: dict[str, list], rates: dict[str, float], missed: Any, mode: str) -> steps.Learning:
    series = pd.Series(rates, name=steps.LEARNING_RATE).rename_axis("participant")
    return steps.Learning(pd.DataFrame(trials), series, missed, mode)
