"""The verbs for a study that has not been run."""

import json
import shutil
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TypedDict, Unpack

import numpy as np
import pandas as pd

from oldnew.api.fitting import load
from oldnew.api.reading import label_orders
from oldnew.data.counts import Counts
from oldnew.data.description import FORMAT
from oldnew.data.design import Design
from oldnew.data.folders import SIMULATED
from oldnew.data.labels import label_key
from oldnew.data.write import count_table, write_csv
from oldnew.errors import InputError
from oldnew.inference.fit import Fit
from oldnew.inference.runner import Runner
from oldnew.inference.task import check_seed
from oldnew.models.priors import Preset
from oldnew.output import output_folder
from oldnew.results.populations import NORMAL, candidates
from oldnew.results.power import effect_power, simulate_grid, subgroup_power
from oldnew.results.scenario import Scenario

MAX_CELLS = 40
KEPT_FITS = ".oldnew-fits"


class Assumed(TypedDict, total=False):
    """What is taken to be true. See `simulate`."""

    like: Fit | Path | str | None
    model: str | None
    phases: Sequence[str] | None
    conditions: Sequence[str] | None
    shared_new: bool
    memory: float | None
    bias: float | None
    effects: Mapping[str, float] | float | None
    effect_sd: float | None


def simulate(
    participants: int = 50,
    *,
    trials: int = 30,
    new_trials: int | None = None,
    seed: int = 1,
    out: Path | str | None = None,
    **assumed: Unpack[Assumed],
) -> pd.DataFrame:
    """A count table of simulated participants, whose ordered categories give the order of its labels.

    Parameters
    ----------
    trials, new_trials
        Old items a cell, and new items a pool: by default as many as the old items that share it.
    out
        A CSV file, or a folder for ``counts.csv``. A study description is written beside it.
    like
        ``paper`` (the default), ``paper-subgroups``, a fit or a saved fit.
    model
        The likelihood, by default ``2ht``. A fit brings its own.
    phases, conditions, shared_new
        A design of your own instead, with no effects but those that you state.
    memory, bias
        The grand means: recognition and guessing as probabilities, or d' and the criterion.
    effects, effect_sd
        Condition effects in log-odds or d', by phase, by condition or by ``phase:condition``, or one number
        for all; and their SD over participants.

    Examples
    --------
    >>> simulate(20, conditions=["shallow", "deep"], effects=0.5).shape
    (80, 5)
    """
    check_seed(seed)
    counts, _ = _scenario(assumed).simulate(
        participants, trials, np.random.default_rng(seed), new_trials=new_trials
    )
    table = count_table(counts)
    if out is not None:
        _save(counts, out)
    ordered = {
        name: pd.Categorical(table[name].replace("", None), order, ordered=True)
        for name, order in label_orders(counts).items()
    }
    return table.assign(**ordered)


def power(
    participants: Sequence[int] | int = (30, 60, 120),
    *,
    trials: Sequence[int] | int = 30,
    new_trials: int | None = None,
    replicates: int = 50,
    subgroups: bool = False,
    preset: Preset = "default",
    priors: Mapping[str, str] | None = None,
    seed: int = 1,
    out: Path | str | None = None,
    scheduler: str | None = None,
    progress: bool = True,
    **assumed: Unpack[Assumed],
) -> pd.DataFrame:
    """Simulate and analyse `replicates` studies for each number of participants and of trials a cell.

    Returns a row for each size, `measure` and `quantity`, with its `value`, Monte Carlo error and `n`.

    Parameters
    ----------
    subgroups
        Also run the subgroup test on every study, which takes some thirty times as long.
    out
        A folder for ``power.csv`` and ``power.png``. It also keeps finished fits until the run is complete,
        so that an interrupted run resumes.
    scheduler
        The address of a Dask scheduler to send the fits to. The table is the same either way.
    **assumed
        What is true, as for `simulate`.

    Examples
    --------
    >>> power([40, 80], conditions=["shallow", "deep"], effects=0.3)  # doctest: +SKIP
    """
    check_seed(seed)
    scenario = _scenario(assumed)
    models = candidates(scenario.likelihood, preset, dict(priors or {}))
    sizes, lengths = (np.atleast_1d(values).tolist() for values in (participants, trials))
    studies = list(simulate_grid(scenario, sizes, lengths, replicates, seed, new_trials))
    kept = None if out is None else Path(out).expanduser() / KEPT_FITS
    runner = Runner(kept, scheduler=scheduler, progress=progress)
    with nullcontext() if out is None else output_folder(out, ["power.csv", "power.png"], {}) as draft:
        table = effect_power(scenario, models[NORMAL], studies, runner)
        if subgroups:
            table = pd.concat([table, subgroup_power(scenario, models, studies, runner)], ignore_index=True)
        if draft:
            from oldnew.figures.power import power_figure

            write_csv(table, draft / "power.csv")
            power_figure(table).savefig(draft / "power.png")
    if kept:
        shutil.rmtree(kept)
    return table


def _save(counts: Counts, out: Path | str) -> None:
    """The count table, and beside it a study description that states the order of its labels."""
    if out == "":
        raise InputError("The name of the output is empty. Name a CSV file or a folder.")
    file = Path(out) if Path(out).suffix.lower() == ".csv" else Path(out, "counts.csv")
    description = file.with_suffix(".toml").name
    keys = {"format": FORMAT, "files": file.name} | {
        f"{name}s": order for name, order in label_orders(counts).items()
    }
    lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in keys.items()]
    with output_folder(file.parent, [file.name, description], {}) as draft:
        write_csv(count_table(counts), draft / file.name)
        (draft / description).write_text("".join([f"{SIMULATED}\n", *lines]), "utf-8")


def _scenario(assumed: Assumed) -> Scenario:
    if unknown := sorted(set(assumed) - set(Assumed.__annotations__)):
        raise TypeError(f"Unexpected option {unknown[0]!r}.")
    like, model, effects = assumed.get("like"), assumed.get("model"), assumed.get("effects")
    if assumed.get("phases") or assumed.get("conditions") or assumed.get("shared_new"):
        if like is not None:
            raise InputError("Give either something to simulate like, or phases and conditions of your own.")
        scenario = Scenario.of_design(_design(assumed), model or "2ht")
    elif like is None or like in ("paper", "paper-subgroups"):
        scenario = Scenario.of_paper(model or "2ht", subgroups=like == "paper-subgroups")
    else:
        scenario = Scenario.of_fit(like if isinstance(like, Fit) else load(like))
        if model not in (None, scenario.likelihood):
            raise InputError(
                f"That is a fit of the {scenario.likelihood} model, so it has no estimates for {model}."
            )
    return scenario.stating(
        memory=assumed.get("memory"),
        bias=assumed.get("bias"),
        effects=effects if effects is None or isinstance(effects, Mapping) else {"": effects},
        effect_sd=assumed.get("effect_sd"),
    )


def _design(assumed: Assumed) -> Design:
    levels = []
    for name, labels in (("phases", assumed.get("phases")), ("conditions", assumed.get("conditions"))):
        keys = [label_key(label) for label in labels or ()]
        if isinstance(labels, str) or "" in keys or len(set(keys)) < len(keys):
            raise InputError(f"The {name} must be a list of different labels, not {labels!r}.")
        levels.append(tuple(label.strip() for label in labels or ("",)))
    design = Design(levels[0], levels[1], bool(assumed.get("shared_new")) and len(levels[1]) > 1)
    if design.n_old_cells > MAX_CELLS:
        raise InputError(f"Phases times conditions can be at most {MAX_CELLS}, not {design.n_old_cells}.")
    return design
