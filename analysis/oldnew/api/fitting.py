"""The verbs that sample. Each takes a DataFrame, a path or an `Experiment`, and the options of `read`."""

import logging
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Unpack

from oldnew.api.choosing import Choices, choose
from oldnew.api.reading import Data
from oldnew.errors import InputError
from oldnew.inference.fit import Fit
from oldnew.inference.runner import Runner
from oldnew.models.model import is_tree
from oldnew.output import output_folder, recorded_inputs
from oldnew.reporting import steps
from oldnew.reporting.outcomes import Comparison, Subgroups
from oldnew.reporting.result import Result
from oldnew.reporting.settings import several
from oldnew.results.decisions import USUAL
from oldnew.results.ranking import COMPARED

log = logging.getLogger("oldnew")


def fit(
    data: Data,
    *,
    model: Path | str | None = None,
    along: Sequence[str] | str = (),
    out: Path | str | None = None,
    must_converge: bool = True,
    progress: bool = True,
    **choices: Unpack[Choices],
) -> Result:
    """Fit a hierarchical model of one population.

    Parameters
    ----------
    data
        A DataFrame, a file, a folder, a study description, or what `read` returned.
    model
        For old/new answers ``2ht`` (the default), ``1ht`` or ``sdt``. For ratings ``uvsd`` (the default), ``evsd``,
        ``dpsd`` or ``2ht-ratings``. For any other tree, an EQN file.
    along
        Covariates along which memory may change, by a Gaussian process. Expectancy trials give ``learning_rate``.
    out
        A folder for the files that the command writes. By default nothing is written.
    must_converge
        False returns a fit that failed, to find out why. It still gives no results, and writes no files.

    Other Parameters
    ----------------
    preset, priors
        ``default`` or ``paper``, and any priors to replace, as in ``{"participant_sd": "HalfNormal(1)"}``.
    formulas
        One or several, each in the place of a parameter's default terms, as in ``"bias ~ 1"``.
    items
        Whether items have effects. By default they do where they are nested in a factor.
    equal
        Constraints on a tree, as in ``["D1=D2", "g=0.5"]``.
    depth, seed
        ``draft``, ``standard`` or ``paper``: a lowest effective sample size of 200, 1,000 or 10,000.
    interval, rope
        The intervals' mass in per cent, and the half-width of the region of negligible effects.
    description, phases, conditions, groups, factors, slopes, covariates
        As for `read`.

    Raises
    ------
    InputError
        Before any sampling, if the data, an option or `out` cannot be used.
    NotConvergedError
        With what went wrong, and what to try.

    Examples
    --------
    >>> fit("trials.csv", model="sdt", factors={"depth": ["shallow", "deep"]}).effects()  # doctest: +SKIP
    """
    experiment, settings = choose(data, model, choices)
    task, names = settings.task(experiment), steps.covariate_names(experiment, along)
    if out is not None and not must_converge:
        raise InputError("A fit that may have failed is not written to a folder. Leave out `out`.")
    with _draft(out, steps.FIT_FILES, lambda: settings.inputs(experiment) | {"along": str(names)}) as draft:
        if names:
            everyone, learning = len(task.counts), None
            if steps.LEARNING_RATE in names and experiment.expectancy is not None:
                learning = steps.learn(experiment, settings)
            task = steps.curve_task(experiment, settings, names, learning)
            if dropped := everyone - len(task.counts):
                log.warning("Note: Participants left out for want of a covariate: %d.", dropped)
        result = Result.of(Runner(progress=progress).run([task])[0], settings.rules)
        if must_converge:
            result.checked()
        if draft:
            steps.write_fit(result, draft)
    return result


def load(
    path: Path | str,
    *,
    interval: float | None = None,
    rope: float | None = None,
    out: Path | str | None = None,
) -> Result:
    """A saved fit, with its data and settings: a file, or a folder that holds ``fit.nc``.

    Its tables take this `interval` and `rope`. With `out`, they are written there with a copy of the fit.

    Examples
    --------
    >>> load("results", interval=95).summary()  # doctest: +SKIP
    """
    file, rules = Path(path).expanduser(), USUAL.changed(interval, rope)
    file = file / "fit.nc" if file.is_dir() else file
    if not file.is_file():
        raise InputError(f"There is no file {file}.")
    result = Result.of(Fit.load(file), rules)
    if out is not None:
        # So the tables never stand beside a comparison or a verdict that is about other data.
        inputs = recorded_inputs(file.parent) if file.name == "fit.nc" else {}
        with output_folder(out, steps.FIT_FILES, inputs or {"data": str(file.resolve())}) as draft:
            steps.write_fit(result, draft)
    return result


def compare(
    data: Data,
    *,
    models: Sequence[Path | str] | str | None = None,
    out: Path | str | None = None,
    progress: bool = True,
    **choices: Unpack[Choices],
) -> Comparison:
    """Rank `models` by how well they predict a participant who was left out.

    By default they are the 2HT, 1HT and SDT, or the four models of ratings. The other options are those of `fit`,
    but items have effects only if asked for, and each model takes those priors and formulas that it has a use for.
    The result has a `table` and an `explanation`.

    Examples
    --------
    >>> compare("trials.csv", conditions=["shallow", "deep"]).table  # doctest: +SKIP
    """
    listed = models.split(",") if isinstance(models, str) else models or ()
    named = list(dict.fromkeys(str(name).strip() for name in listed))
    # Not every model need have every prior or parameter.
    priors = choices.pop("priors", None) or {}
    formulas = several(choices.pop("formulas", None)) + several(choices.pop("formula", None))
    experiment, settings = choose(data, named[0] if named else None, choices)
    names = named or COMPARED[settings.declared().family.kind]
    # Each tree orders its categories in its own way.
    readings = {name: choose(data, name, choices)[0] if is_tree(name) else experiment for name in names[1:]}
    tasks = steps.comparison_tasks({names[0]: experiment} | readings, settings, priors, formulas)

    def inputs() -> dict[str, str]:
        shared = {"priors": str(dict(sorted(priors.items()))), "formulas": str(formulas)}
        stated = settings.inputs(experiment) | shared
        return {name: value for name, value in stated.items() if name not in ("model", "items")}

    runner = Runner(progress=progress)
    with _draft(out, steps.COMPARISON_FILES, inputs) as draft:
        comparison = steps.compare_models(runner.run(tasks), runner)
        if draft:
            steps.write_comparison(comparison, draft)
    return comparison


def subgroups(
    data: Data,
    *,
    model: Path | str | None = None,
    out: Path | str | None = None,
    progress: bool = True,
    **choices: Unpack[Choices],
) -> Subgroups:
    """Test whether the participants fall into two latent subgroups.

    The options are those of `fit`. The result has a `verdict` (``two groups``, ``one population`` or ``undecided``),
    an `explanation`, `p_normal`, `p_single_peak`, `gap_bound`, a `table`, and the `mixture` if that converged.

    Examples
    --------
    >>> subgroups("trials.csv", conditions=["shallow", "deep"]).verdict  # doctest: +SKIP
    """
    experiment, settings = choose(data, model, choices)
    task, runner = settings.task(experiment), Runner(progress=progress)
    files = steps.FIT_FILES + steps.SUBGROUP_FILES
    with _draft(out, files, lambda: settings.inputs(experiment) | {"along": "[]"}) as draft:
        found = steps.find_subgroups(experiment, settings, runner)
        if draft:
            steps.write_subgroups(found, draft)
            if (single := Result.of(runner.run([task])[0], settings.rules)).converged:
                steps.write_fit(single, draft)
            else:
                log.warning(
                    "Note: The model of one population did not converge, so its files are not written."
                )
    return found


def report(
    data: Data,
    *,
    out: Path | str,
    model: Path | str | None = None,
    along: Sequence[str] | str | None = None,
    subgroups: bool = False,
    title: str | None = None,
    progress: bool = True,
    **choices: Unpack[Choices],
) -> Path:
    """Run every analysis that applies, write the report into `out`, and return the path of its web page.

    The options are those of `fit`, but each covariate in `along` gets a model of its own; by default, the
    first four that there are. `subgroups` adds the test for latent subgroups.

    Examples
    --------
    >>> report("trials.csv", conditions=["shallow", "deep"], out="report")  # doctest: +SKIP
    """
    # Only a report needs the tools that set pages.
    from oldnew.reporting.build import write_report

    experiment, settings = choose(data, model, choices)
    runner = Runner(progress=progress)
    return write_report(
        experiment, settings, out, along=along, subgroups=subgroups, title=title, runner=runner
    )


def _draft(
    out: Path | str | None, names: Collection[str], inputs: Callable[[], Mapping[str, str]]
) -> AbstractContextManager[Path | None]:
    return nullcontext() if out is None else output_folder(out, names, inputs())
