"""The verbs that read data and fit nothing, and how every verb takes its data."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias, TypedDict, Unpack

import pandas as pd

from oldnew.data.counts import Counts
from oldnew.data.experiment import Experiment
from oldnew.data.read import Preview, preview, read
from oldnew.data.sources import Source
from oldnew.data.write import count_table
from oldnew.errors import InputError

log = logging.getLogger("oldnew")

Data: TypeAlias = Source | Experiment


class Reading(TypedDict, total=False):
    """The options of `read`."""

    description: Mapping[str, Any] | Path | str | None
    phases: Sequence[str] | None
    conditions: Sequence[str] | None
    groups: Sequence[str] | None
    covariates: Source | None


@dataclass(frozen=True, eq=False, repr=False)
class Check(Preview):
    """The `facts` of the design, the count `table`, and `notes` on what was dropped or looks wrong."""

    def __repr__(self) -> str:
        notes = [f"Note: {note}" for note in self.notes] or ["Nothing was left out, and nothing looks wrong."]
        return "\n".join([*(f"{name}: {fact}" for name, fact in self.facts.items()), *notes])


def check(data: Data, **reading: Unpack[Reading]) -> Check:
    """What was read, and what looks wrong. It needs no order of phases or conditions, and samples nothing.

    Examples
    --------
    >>> table = {"participant": "a", "status": ["old", "new"], "n_old": [17, 4], "n_trials": 20}
    >>> check(pd.DataFrame(table)).facts["Answered trials"]
    '40'
    """
    _refuse_options(data, reading)
    if not isinstance(data, Experiment):
        return Check(**vars(preview(data, **reading)))
    orders = {f"{name}s": order for name, order in label_orders(data.counts).items()}
    seen = preview(count_table(data.counts), description={"allow_below_chance": True, **orders})
    return Check(seen.table, seen.facts, data.notes)


def counts(data: Data, **reading: Unpack[Reading]) -> pd.DataFrame:
    """The count table: one row for each participant and cell. Every verb takes it as data.

    Examples
    --------
    >>> trials = {"participant": "a", "status": ["old", "old", "new"], "response": ["old", "old", "new"]}
    >>> counts(pd.DataFrame(trials))["n_old"].tolist()
    [2, 0]
    """
    seen = check(data, **reading)
    _log(seen.notes)
    return seen.table


def as_experiment(data: Data, reading: Reading) -> Experiment:
    """The data, read if need be. Its notes are logged, so that nothing is dropped in silence."""
    _refuse_options(data, reading)
    experiment = data if isinstance(data, Experiment) else read(data, **reading)
    _log(experiment.notes)
    return experiment


def label_orders(counts: Counts) -> dict[str, tuple[str, ...]]:
    """The phases, conditions and groups in order, under the names of the columns that hold them."""
    orders = {"phase": counts.design.phases, "condition": counts.design.conditions, "group": counts.groups}
    return {name: order for name, order in orders.items() if any(order)}


def _refuse_options(data: Data, reading: Reading) -> None:
    if unknown := [name for name in reading if name not in Reading.__annotations__]:
        raise TypeError(f"Unexpected keyword argument {unknown[0]!r}.")
    if isinstance(data, Experiment) and (
        given := [name for name, value in reading.items() if value is not None]
    ):
        raise InputError(f"This experiment is already read. Give {given[0]}= to oldnew.read instead.")


def _log(notes: Iterable[str]) -> None:
    for note in notes:
        log.warning("Note: %s", note)
