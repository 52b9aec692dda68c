"""Expectancy trials and covariates, matched to the participants of the memory test."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import pandas as pd

from oldnew.data.description import Covariates, Description, Expectancy
from oldnew.data.labels import (
    code_key,
    column_key,
    counted,
    each,
    label_key,
    natural,
    parse_number,
    quoted_list,
)
from oldnew.data.levels import respell
from oldnew.data.roles import Roles, check_files, filter_rows
from oldnew.data.table import FILE, RawTable
from oldnew.errors import InputError

_YES_NO = {"yes": ("1", "yes", "true"), "no": ("0", "no", "false")}


@dataclass(frozen=True, eq=False)
class Roster:
    """Who took the memory test, who was left out of it, and how its description names them."""

    participants: pd.DataFrame
    dropped: set[str]
    description: Description

    @classmethod
    def of(
        cls, known: pd.DataFrame, rows: pd.DataFrame, everyone: set[str], description: Description
    ) -> Self:
        """Those of the `known` participants who have `rows`."""
        participants = known[known.index.isin(rows["participant"].unique())]
        return cls(participants, everyone - set(participants.index), description)

    def roles(self, table: RawTable, spec: Expectancy | Covariates) -> Roles:
        """Unless `spec` says otherwise, people are named in the same columns as in the test."""
        columns = dict(spec.columns)
        for role in ("participant", "study"):
            of_test = getattr(self.description.columns, role)
            if columns[role] is None and of_test and all(map(table.has, of_test)):
                columns[role] = of_test
        codes = self.description.values.study if Roles(table, columns, {}).source("study") else {}
        return Roles(table, columns, {"study": {label: (label, *codes[label]) for label in codes}})


def read_expectancy(
    table: RawTable, spec: Expectancy, roster: Roster, conditions: Sequence[str], notes: list[str]
) -> pd.DataFrame:
    """Learning trials in time order: by the column for `trial`, or else as the files have them."""
    roles = filter_rows(roster.roles(table, spec), spec, notes)
    participant = _match(roles, roster, "expectancy trials", notes)
    roles = Roles(roles.only(participant != "").table, roles.columns, dict(spec.values), "expectancy.values")
    participant = participant[participant != ""]
    check_files(roles, participant, spec.files_per_participant)

    if len(conditions) > 1:
        roles.table.text(roles.required("condition"))
    condition = respell(roles.labels("condition"), conditions)
    problem = (
        f"is not one of {quoted_list(conditions)}. Say which it means under [expectancy.values.condition]."
    )
    roles.refuse(~condition.isin(conditions), "condition", problem)
    as_number = {"yes": 1, "no": 0}
    trials = pd.DataFrame(
        {
            "participant": participant,
            "trial": _time(roles, participant),
            "condition": condition,
            "outcome": roles.choices("outcome", _YES_NO).map(as_number).astype("int64"),
            "expected": roles.choices("expected", {**_YES_NO, "missed": ("missed",)}).map(as_number),
            "position": roster.participants.index.get_indexer(participant),
        }
    ).sort_values(["position", "trial"], ignore_index=True)
    if (missed := trials["expected"].isna()).any():
        silent = missed.groupby(trials["participant"]).all().sum()
        none = f"; {counted(silent, 'participant')} gave none" if silent else ""
        notes.append(f"Missed expectancy answers: {missed.sum():,} of {len(trials):,}{none}.")
    trials["trial"] = trials.groupby("position").cumcount() + 1
    return trials.drop(columns="position").astype({"participant": str, "condition": str, "expected": float})


def _time(roles: Roles, participant: pd.Series) -> pd.Series:
    frame = roles.table.frame
    files = {file: rank for rank, file in enumerate(sorted(frame[FILE].unique(), key=natural))}
    if not roles.source("trial"):
        return frame[FILE].map(files).rank(method="first")
    time = roles.table.numbers(roles.source("trial")[0])
    again = pd.DataFrame({"participant": participant, "time": time}).duplicated()
    problem = (
        "does not place the trial in time: it is blank, or the participant has it twice. Correct it, or "
        'set trial = "" under [expectancy.columns] to take the order of the files and rows.'
    )
    roles.refuse(time.isna() | again, "trial", problem)
    return time


def read_covariates(table: RawTable, spec: Covariates, roster: Roster, notes: list[str]) -> pd.DataFrame:
    """One row for each participant of the test, NaN where a value is missing."""
    roles = filter_rows(roster.roles(table, spec), spec, notes)
    participant = _match(roles, roster, "covariates", notes)
    table = roles.only(participant != "").table
    identity = {column_key(name) for role in ("participant", "study") for name in roles.source(role)}
    names = spec.use or [name for key, name in table.spelling.items() if key and key not in identity]
    if not spec.use and (
        text := [n for n in names if each(table.text([n]), parse_number, float).isna().all()]
    ):
        notes.append(f"Columns without numbers are no covariates: {quoted_list(text)}.")
        names = [name for name in names if name not in text]
    if not names:
        raise InputError(f"{table.name} has no column of numbers to use as a covariate.")
    columns = {}
    for name in names:
        values = table.numbers(name)
        by_participant = values.groupby(participant)
        differs = values.notna() & (values != by_participant.transform("first"))
        table.refuse(differs, [name], "is a second value for this participant. A covariate has one.")
        columns[name] = by_participant.first()
        if n_missing := columns[name].isna().sum():
            notes.append(f'Covariate "{name}" is blank for {counted(n_missing, "participant")}.')
    return pd.DataFrame(columns).reindex(roster.participants.index)


def _match(roles: Roles, roster: Roster, what: str, notes: list[str]) -> pd.Series:
    """Each row's label in the test, or an empty one. Without a study, names alone must be unique."""
    people, known = roles.identities(), roster.participants
    use_study = bool((people["study"] != "").any() and any(known["study"]))

    def keys(table: pd.DataFrame) -> pd.Series:
        name = each(table["name"], label_key)
        return each(table["study"], code_key) + "\n" + name if use_study else name

    if keys(known).duplicated().any():
        raise InputError(f"{roles.table.name} needs a column for the study, as names recur between studies.")
    labels = dict(zip(keys(known), known.index, strict=True))
    participant = each(keys(people), lambda key: labels.get(key, ""))
    if not any(participant):
        problem = f"is not a participant of the memory test, who are {quoted_list(known.index, 4)}. Use these names."
        roles.refuse(participant == "", "participant", problem)
    left_out = set(map(label_key, roster.dropped))
    strangers = {name for name in people["participant"][participant == ""] if label_key(name) not in left_out}
    _note(notes, f"Left out the {what} of {{}} with no memory test", strangers)
    _note(notes, f"There are no {what} for {{}}", set(known.index) - set(participant))
    return participant


def _note(notes: list[str], template: str, names: Iterable[str]) -> None:
    if ordered := sorted(names, key=natural):
        notes.append(f"{template.format(counted(len(ordered), 'participant'))}: {quoted_list(ordered)}.")
