"""The verbs for a study that has not been run."""

import json
import shutil
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import pandas as pd

from oldnew.api.assuming import Assumed, scenario_of
from oldnew.data.count_tables import count_table, description_of, label_orders
from oldnew.data.counts import Counts
from oldnew.data.description import FORMAT
from oldnew.data.folders import SIMULATED
from oldnew.data.sources import DECLARED
from oldnew.data.write import write_csv
from oldnew.errors import InputError
from oldnew.inference.runner import Runner
from oldnew.inference.task import check_seed
from oldnew.models.model import Model
from oldnew.models.presets import PRESETS
from oldnew.output import output_folder
from oldnew.results.decisions import USUAL
from oldnew.results.power import effect_power, simulate_grid, subgroup_power
from oldnew.results.subgroups.positions import measures

KEPT_FITS = ".oldnew-fits"


def simulate(
    participants: int = 50,
    *,
    trials: int = 30,
    new_trials: int | None = None,
    seed: int = 1,
    out: Path | str | None = None,
    **assumed: Unpack[Assumed],
) -> pd.DataFrame:
    """A count table of simulated participants. It carries its factors, their order and its slopes to every verb.

    Parameters
    ----------
    trials, new_trials
        Old items a cell, and new items a pool: by default as many as the old items that share it.
    out
        A CSV file, or a folder for ``counts.csv``. A study description is written beside it.
    like
        ``paper`` (the default), ``paper-subgroups``, a fit or a saved fit.
    model, preset, equal
        The likelihood, by default ``2ht``, as for `fit`. A fit brings its own.
    phases, conditions, groups, factors, between, slopes, shared_new, ratings, items, formulas
        A design of your own instead, with no effects but those that you state. `factors` are within participants,
        and `between` maps those between them to their levels. `ratings` is the length of a scale.
        `factor`, `slope` and `formula` are other spellings of their plurals.
    memory, bias, means
        The grand means: recognition and guessing as probabilities, or d' and the criterion; and any other by name.
    effects, effect_sd
        Condition effects in log-odds or d', by phase, by condition or by ``phase:condition``, or one number
        for all; any other effect by its term; and the condition effects' SD over participants.

    Examples
    --------
    >>> simulate(20, conditions=["shallow", "deep"], effects=0.5).shape
    (80, 5)
    """
    check_seed(seed)
    counts, _ = scenario_of(assumed).simulate(
        participants, trials, np.random.default_rng(seed), new_trials=new_trials
    )
    table = count_table(counts)
    if out is not None:
        _save(counts, out)
    for name, order in label_orders(counts).items():
        table[name] = pd.Categorical(table[name].where(table[name] != ""), order, ordered=True)
    described = description_of(counts)
    table.attrs[DECLARED] = {key: list(described.get(key, ())) for key in ("factors", "slopes")}
    return table


def power(
    participants: Sequence[int] | int = (30, 60, 120),
    *,
    trials: Sequence[int] | int = 30,
    new_trials: int | None = None,
    replicates: int = 50,
    subgroups: bool = False,
    priors: Mapping[str, str] | None = None,
    interval: float | None = None,
    rope: float | None = None,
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
        Also run the subgroup test on every study, which takes several times as long.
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
    scenario = scenario_of(assumed)
    rules, truth = USUAL.changed(interval, rope), scenario.structure.model
    preset = assumed.get("preset", "default")
    if subgroups:
        measures(scenario.structure)  # It refuses a model that can have none.
    # The studies are analysed with the family and the terms that made them, under the preset's other settings.
    own = {name: getattr(truth, name) for name in ("likelihood", "family", "formulas", "items")}
    model = replace(
        Model.preset(preset), **own, priors=PRESETS[preset].priors(truth.family).override(priors or {})
    )
    sizes, lengths = (np.atleast_1d(values).tolist() for values in (participants, trials))
    studies = list(simulate_grid(scenario, sizes, lengths, replicates, seed, new_trials))
    kept = None if out is None else Path(out).expanduser() / KEPT_FITS
    runner = Runner(kept, scheduler=scheduler, progress=progress)
    with nullcontext() if out is None else output_folder(out, ["power.csv", "power.png"], {}) as draft:
        table = effect_power(scenario, model, studies, runner, rules)
        if subgroups:
            table = pd.concat([table, subgroup_power(scenario, model, studies, runner)], ignore_index=True)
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
    keys = {"format": FORMAT, "files": file.name} | description_of(counts)
    lines = [f"{key} = {_toml(value)}\n" for key, value in keys.items()]
    with output_folder(file.parent, [file.name, description], {}) as draft:
        write_csv(count_table(counts), draft / file.name)
        (draft / description).write_text("".join([f"{SIMULATED}\n", *lines]), "utf-8")


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_toml(key)} = {_toml(each)}" for key, each in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)
