"""The verbs that read data and fit nothing, and how every verb takes its data."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias, TypedDict, Unpack

import pandas as pd

from oldnew.data.count_tables import label_orders
from oldnew.data.eqn import Equations, read_equations
from oldnew.data.experiment import Experiment
from oldnew.data.predictors import Factors
from oldnew.data.preview import Preview, preview
from oldnew.data.read import read
from oldnew.data.sources import Source
from oldnew.errors import InputError

__all__ = ["Data", "Reading", "as_experiment", "check", "counts", "label_orders"]

log = logging.getLogger("oldnew")

Data: TypeAlias = Source | Experiment


class Reading(TypedDict, total=False):
    """The options of `read`."""

    description: Mapping[str, Any] | Path | str | None
    phases: Sequence[str] | None
    conditions: Sequence[str] | None
    groups: Sequence[str] | None
    covariates: Source | None
    factors: Factors | None
    factor: Factors | None
    slopes: Iterable[str] | None
    slope: Iterable[str] | None
    equations: Equations | Path | str | None


def check(data: Data, *, model: Path | str | None = None, **reading: Unpack[Reading]) -> Preview:
    """What was read, and what looks wrong. It needs no order of any levels, and samples nothing.

    Parameters
    ----------
    model
        An EQN file, if the answers are a tree's categories.

    Examples
    --------
    >>> table = {"participant": "a", "status": ["old", "new"], "n_old": [17, 4], "n_trials": 20}
    >>> check(pd.DataFrame(table)).facts["Answered trials"]
    '40'
    """
    if model is not None:
        reading["equations"] = model
    _refuse_options(data, reading)
    return Preview(data) if isinstance(data, Experiment) else preview(data, **reading)


def counts(
    data: Data,
    *,
    model: Path | str | None = None,
    items: bool = False,
    ratings: bool = False,
    **reading: Unpack[Reading],
) -> pd.DataFrame:
    """The count table: one row for each participant and cell. Every verb takes it as data.

    Parameters
    ----------
    model
        An EQN file, if the answers are a tree's categories.
    items
        Keep a row for each item.
    ratings
        Count the ratings of data that has old/new responses too.

    Examples
    --------
    >>> trials = {"participant": "a", "status": ["old", "old", "new"], "response": ["old", "old", "new"]}
    >>> counts(pd.DataFrame(trials))["n_old"].tolist()
    [2, 0]
    """
    seen = check(data, model=model, **reading)
    table = seen.count_table(items=items, ratings=ratings)
    _log(seen.table_notes(items=items))
    return table


def as_experiment(data: Data, reading: Reading) -> Experiment:
    """The data, read if need be. Its notes are logged, so that nothing is dropped in silence."""
    _refuse_options(data, reading)
    experiment = data if isinstance(data, Experiment) else read(data, **reading)
    _log(experiment.notes)
    return experiment


def _refuse_options(data: Data, reading: Reading) -> None:
    if unknown := [name for name in reading if name not in Reading.__annotations__]:
        raise TypeError(f"Unexpected keyword argument {unknown[0]!r}.")
    if not isinstance(data, Experiment):
        return
    given = [name for name, value in reading.items() if value is not None]
    # A tree is a model as well as a way to read, so it may be given again for data that was read with it.
    if (equations := reading.get("equations")) is not None:
        trees = (equations if isinstance(equations, Equations) else read_equations(equations)).trees
        if data.counts.design.kind == "categories" and trees == data.counts.design.trees:
            given.remove("equations")
    if given:
        raise InputError(f"This experiment is already read. Give {given[0]}= to oldnew.read instead.")


def _log(notes: Iterable[str]) -> None:
    for note in notes:
        log.warning("Note: %s", note)
