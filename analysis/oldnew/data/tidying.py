"""Trials, counts and wide tables as one tidy table with our column names."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from oldnew.data.description import Cell, Description
from oldnew.data.labels import code_key, each, is_blank, listing, several
from oldnew.data.limits import check_limit
from oldnew.data.roles import Roles
from oldnew.errors import InputError

STATUS = {"old": ("old",), "new": ("new",)}
RESPONSE = {**STATUS, "missed": ("missed", "missing")}


def tidy_rows(roles: Roles, study: pd.Series, description: Description, notes: list[str]) -> pd.DataFrame:
    """Status, phase, condition, category, n_old and n_trials, indexed by the table's rows.

    A trial is a count of one, or of none where it was missed, and also has item, response and answer.
    """
    parts = []
    for part in _by_study(roles, study, description):
        if description.cells:
            parts += [_cell(part, cell) for cell in description.cells]
        elif _holds_trials(part):
            parts.append(_trials(part))
        else:
            parts.append(_counts(part))
    if len({"response" in part for part in parts}) > 1:
        raise InputError("Some studies are described as trials and others as counts. Use one layout for all.")
    rows = pd.concat(parts).sort_index(kind="stable")
    # In a wide table, blanks are how a row says that it lacks a cell; empty cells get a note later.
    if (blank := rows["n_old"].isna()).any() and not description.cells:
        notes.append(f"Left out {several(blank.sum(), 'row')} without a count.")
    return rows[~blank].astype({"n_old": "int64", "n_trials": "int64"})


def _by_study(roles: Roles, study: pd.Series, description: Description) -> list[Roles]:
    """The rows of each study that is coded in its own way, and then the others."""
    keys, parts = each(study, code_key), []
    for name, coding in description.study.items():
        columns = {**roles.columns, **{role: names for role, names in coding.columns if names is not None}}
        values = {**roles.values, **{role: codes for role, codes in coding.values if codes}}
        parts.append(
            Roles(roles.table.select(keys == code_key(name)), columns, values, f"study.{name}.values")
        )
    others = ~keys.isin([code_key(name) for name in description.study])
    parts.append(replace(roles, table=roles.table.select(others)))
    return [part for part in parts if len(part.table.frame)]


def _holds_trials(roles: Roles) -> bool:
    if roles.columns["response"] and roles.source("response"):
        return True
    return not roles.source("n_old") and bool(roles.source("response") or not roles.source("n_trials"))


def _kinds(roles: Roles, status: pd.Series, cell: Cell | None = None) -> pd.DataFrame:
    kinds = pd.DataFrame({"status": status})
    for role in ("phase", "condition", "category"):
        stated = getattr(cell, role, None)
        kinds[role] = (
            roles.labels(role, (status == "old") | (role == "category")) if stated is None else stated
        )
    return kinds


def _trials(roles: Roles) -> pd.DataFrame:
    kinds = _kinds(roles, roles.choices("status", STATUS))
    response = roles.choices("response", RESPONSE)
    return kinds.assign(
        item=each(roles.labels("item"), lambda item: "" if is_blank(item) else item),
        response=response.mask(response == "missed"),
        answer=roles.table.text(roles.required("response")),
        n_old=response == "old",
        n_trials=response != "missed",
    )


def _counts(roles: Roles) -> pd.DataFrame:
    kinds = _kinds(roles, roles.choices("status", STATUS))
    numbers = _numbers(roles, roles.required("n_old"), roles.required("n_trials"))
    problem = "is not a count, though the row has trials. Write 0 if it is none, or remove the row."
    roles.refuse(numbers["n_old"].isna() & (numbers["n_trials"] > 0), "n_old", problem)
    return kinds.join(numbers)


def _cell(roles: Roles, cell: Cell) -> pd.DataFrame:
    status = pd.Series(cell.status, roles.table.frame.index, dtype=object)
    numbers = _numbers(roles, cell.n_old, cell.n_trials)
    if numbers["n_old"].isna().all():
        raise InputError(f"{roles.table.name}, column {listing(cell.n_old)}: there is no count in it.")
    return _kinds(roles, status, cell).join(numbers)


def _numbers(roles: Roles, old: Sequence[str], trials: Sequence[str] | int) -> pd.DataFrame:
    table = roles.table
    if not old or not trials:
        raise InputError("Each of the description's [[cells]] needs a column for n_old and for n_trials.")
    columns = {name: table.counts(name) for name in [*old, *([] if isinstance(trials, int) else trials)]}
    counted = pd.concat([columns[name] for name in old], axis=1).notna().any(axis=1)
    for name, values in columns.items():
        table.refuse(
            counted & values.isna(), [name], "is not a count, though the row has others. Fill it in."
        )
    numbers = pd.DataFrame({"n_old": sum(columns[name] for name in old)})
    numbers["n_trials"] = trials if isinstance(trials, int) else sum(columns[name] for name in trials)
    check_limit("trials in a cell", numbers["n_trials"].max(), table.name, "Check the column of trials.")
    if (over := numbers["n_old"] > numbers["n_trials"]).any():
        limit = f"{numbers['n_trials'][over].iloc[0]:,.0f} trials"
        source = "" if isinstance(trials, int) else f" in column {listing(trials)}"
        table.refuse(over, old, f"is more than the {limit}{source}. Correct it, or swap the columns.")
    return numbers
