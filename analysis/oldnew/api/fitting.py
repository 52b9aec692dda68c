"""The verbs that sample. Each takes a DataFrame, a path or an `Experiment`, and the options of `read`."""

import logging
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Unpack

from oldnew.api.reading import Data, Reading, as_experiment
from oldnew.errors import InputError
from oldnew.inference.runner import Runner
from oldnew.models.priors import Preset
from oldnew.output import output_folder
from oldnew.reporting import steps
from oldnew.reporting.result import Result
from oldnew.reporting.settings import Settings
from oldnew.results.likelihoods import COMPARED, Ranking, rank_likelihoods
from oldnew.results.subgroups import Evidence

log = logging.getLogger("oldnew")


def fit(
    data: Data,
    *,
    model: str = "2ht",
    preset: Preset = "default",
    priors: Mapping[str, str] | None = None,
    depth: str = "standard",
    seed: int = 1,
    along: Sequence[str] | str = (),
    out: Path | str | None = None,
    must_converge: bool = True,
    progress: bool = True,
    **reading: Unpack[Reading],
) -> Result:
    """Fit a hierarchical model of one population.

    Parameters
    ----------
    data
        A DataFrame, a file, a folder, a study description, or what `read` returned.
    model
        ``2ht``, ``1ht``, ``sdt``, ``2ht-mean`` or ``sdt-centred``.
    preset, priors
        ``default`` or ``paper``, and any priors to replace, as in ``{"participant_sd": "HalfNormal(1)"}``.
    depth
        ``draft``, ``standard`` or ``paper``: a lowest effective sample size of 200, 1,000 or 10,000.
    along
        Covariates along which memory may change, by a Gaussian process. Expectancy trials give ``learning_rate``.
    out
        A folder for the files that the command writes. By default nothing is written.
    must_converge
        False returns a fit that failed, to find out why. It still gives no results, and writes no files.
    **reading
        `description`, `phases`, `conditions`, `groups` and `covariates`, as for `read`.

    Raises
    ------
    InputError
        Before any sampling, if the data, an option or `out` cannot be used.
    NotConvergedError
        With what went wrong, and what to try.

    Examples
    --------
    >>> fit("trials.csv", model="sdt", conditions=["shallow", "deep"]).summary()  # doctest: +SKIP
    """
    settings, experiment = Settings(model, preset, depth, seed, priors or {}), as_experiment(data, reading)
    task, names = settings.task(experiment.counts), steps.covariate_names(experiment, along)
    if out is not None and not must_converge:
        raise InputError("A fit that may have failed is not written to a folder. Leave out `out`.")
    with _draft(out, steps.FIT_FILES, settings.inputs(experiment.counts) | {"along": str(names)}) as draft:
        if names:
            learnt = steps.LEARNING_RATE in names and experiment.expectancy is not None
            task = steps.curve_task(
                experiment, settings, names, steps.learn(experiment, settings) if learnt else None
            )
            if dropped := len(experiment.counts) - len(task.counts):
                log.warning("Note: Participants left out for want of a covariate: %d.", dropped)
        result = Result.of(*Runner(progress=progress).run([task]))
        if must_converge:
            result.checked()
        if draft:
            steps.write_fit(result, draft)
    return result


def load(path: Path | str) -> Result:
    """A saved fit, with its data and settings: a file, or a folder that holds ``fit.nc``.

    Examples
    --------
    >>> load("results").summary()  # doctest: +SKIP
    """
    file = Path(path).expanduser()
    file = file / "fit.nc" if file.is_dir() else file
    if not file.is_file():
        raise InputError(f"There is no file {file}.")
    return Result.load(file)


def compare(
    data: Data,
    *,
    models: Sequence[str] | str = COMPARED,
    preset: Preset = "default",
    priors: Mapping[str, str] | None = None,
    depth: str = "standard",
    seed: int = 1,
    out: Path | str | None = None,
    progress: bool = True,
    **reading: Unpack[Reading],
) -> Ranking:
    """Rank `models`, by default the 2HT, 1HT and SDT, by how well they predict a participant who was left out.

    The other options are those of `fit`. The result has a `table` and an `explanation`.

    Examples
    --------
    >>> compare("trials.csv", conditions=["shallow", "deep"]).table  # doctest: +SKIP
    """
    settings = Settings(preset=preset, depth=depth, seed=seed, priors=priors or {})
    counts, runner = as_experiment(data, reading).counts, Runner(progress=progress)
    names = dict.fromkeys(map(str.strip, models.split(",") if isinstance(models, str) else models))
    tasks = [settings.task(counts, likelihood=name) for name in names]
    if len(tasks) < 2:
        raise InputError("A comparison needs at least two models.")
    inputs = {name: value for name, value in settings.inputs(counts).items() if name != "model"}
    with _draft(out, steps.COMPARISON_FILES, inputs) as draft:
        fits = runner.run(tasks)
        if not any(each.converged for each in fits):
            fits[0].checked()
        ranking = rank_likelihoods(fits, runner)
        if draft:
            steps.write_comparison(ranking, draft)
    return ranking


def subgroups(
    data: Data,
    *,
    model: str = "2ht",
    preset: Preset = "default",
    priors: Mapping[str, str] | None = None,
    depth: str = "standard",
    seed: int = 1,
    out: Path | str | None = None,
    progress: bool = True,
    **reading: Unpack[Reading],
) -> Evidence:
    """Test whether the participants fall into two latent subgroups.

    The options are those of `fit`. The result has a `verdict` (``two groups``, ``one population`` or
    ``undecided``), an `explanation`, a `table`, and the `mixture` if one converged.

    Examples
    --------
    >>> subgroups("trials.csv", conditions=["shallow", "deep"]).verdict  # doctest: +SKIP
    """
    settings, counts = Settings(model, preset, depth, seed, priors or {}), as_experiment(data, reading).counts
    task, runner = settings.task(counts), Runner(progress=progress)
    with _draft(
        out, steps.FIT_FILES + steps.SUBGROUP_FILES, settings.inputs(counts) | {"along": "[]"}
    ) as draft:
        evidence = steps.find_subgroups(counts, settings, runner)
        if draft:
            steps.write_subgroups(evidence, draft)
            if (single := Result.of(*runner.run([task]))).converged:
                steps.write_fit(single, draft)
            else:
                log.warning(
                    "Note: The model of one population did not converge, so its files are not written."
                )
    return evidence


def report(
    data: Data,
    *,
    out: Path | str,
    model: str = "2ht",
    preset: Preset = "default",
    priors: Mapping[str, str] | None = None,
    depth: str = "standard",
    seed: int = 1,
    along: Sequence[str] | str | None = None,
    title: str | None = None,
    progress: bool = True,
    **reading: Unpack[Reading],
) -> Path:
    """Run every analysis, write the report into `out`, and return the path of its web page.

    The options are those of `fit`, but each covariate in `along` gets a model of its own; by default, the
    first four that there are.

    Examples
    --------
    >>> report("trials.csv", conditions=["shallow", "deep"], out="report")  # doctest: +SKIP
    """
    # Only a report needs the tools that set pages.
    from oldnew.reporting.build import write_report

    settings, experiment = Settings(model, preset, depth, seed, priors or {}), as_experiment(data, reading)
    return write_report(experiment, settings, out, along=along, title=title, runner=Runner(progress=progress))


def _draft(
    out: Path | str | None, names: Collection[str], inputs: Mapping[str, str]
) -> AbstractContextManager[Path | None]:
    return nullcontext() if out is None else output_folder(out, names, inputs)
