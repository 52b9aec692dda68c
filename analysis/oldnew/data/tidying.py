"""Trials, counts and wide tables as one tidy table with our column names."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from oldnew.data.answers import answer_role, categories, old_or_new, statuses
from oldnew.data.description import Cell, Description
from oldnew.data.design import Tree
from oldnew.data.labels import code_key, counted, each, is_blank, parse_number
from oldnew.data.limits import check_limit
from oldnew.data.ratings import BY_RATING, declared_ratings
from oldnew.data.roles import Roles
from oldnew.data.studies import Part
from oldnew.data.wide import cell_counts, implied_cells, old_new_counts
from oldnew.errors import InputError


class Tidy(NamedTuple):
    """`rows` say that an answer was given `n` times, and are indexed by the table's rows.

    They have a status, category, item, and a column for each factor and slope. `answer` spells the `response`,
    which may have a `rating` and a stated `n_ratings` beside it. A missed answer has `n` 0.
    """

    rows: pd.DataFrame
    single_trials: bool


def tidy_rows(
    parts: Sequence[Part], description: Description, trees: Sequence[Tree], notes: list[str]
) -> Tidy:
    tidied = [_tidy(part, description, trees, notes) for part in parts]
    if len({part.single_trials for part in tidied}) > 1:
        raise InputError("Some studies are described as trials and others as counts. Use one layout for all.")
    rows = pd.concat([part.rows for part in tidied]).sort_index(kind="stable")
    return Tidy(rows.astype({"n": "int64"}), tidied[0].single_trials)


def _tidy(part: Part, description: Description, trees: Sequence[Tree], notes: list[str]) -> Tidy:
    roles = part.roles
    # In a wide table, blanks are how a row says that it lacks a cell; empty cells get a note later.
    if cells := part.cells or implied_cells(roles, trees):
        by_cell = [(cell, cell_counts(roles, cell, trees)) for cell in cells]
        rows = pd.concat(_labelled(roles, counts, description, cell) for cell, counts in by_cell)
        return Tidy(rows.dropna(subset="n"), single_trials=False)
    if not trees and answer_role(roles) == "n_old":
        rows = _labelled(roles, old_new_counts(roles, statuses(roles)), description)
    else:
        rows = _labelled(roles, _answers(part, trees, notes), description)
        answered = rows.filter(["response", "rating"]).notna().any(axis=1)
        if not _holds_counts(roles, rows, description):
            return Tidy(rows.assign(n=answered), single_trials=True)
        n = roles.table.counts(roles.source("n")[0])
        check_limit("trials in a cell", n.max(), roles.table.name, "Check the column of counts.")
        if n_missed := int(n[~answered].sum()):
            notes.append(f"Left out {counted(n_missed, 'missed answer')}.")
        rows = rows.assign(n=n, answer=_whole_answer(roles, rows))[answered]
    if (blank := rows["n"].isna()).any():
        notes.append(f"Left out {counted(rows.index[blank].nunique(), 'row')} without a count.")
    return Tidy(rows[~blank], single_trials=False)


def _answers(part: Part, trees: Sequence[Tree], notes: list[str]) -> pd.DataFrame:
    roles = part.roles
    role = "response" if trees else answer_role(roles)
    rows = categories(roles, trees) if trees else old_or_new(roles, role, notes)
    if not trees and (ratings := declared_ratings(part, rows.get("response"))) is not None:
        rows = rows.join(ratings)
        if role == "rating":
            rows["response"] = pd.Series(BY_RATING, rows.index, dtype=object).where(rows["rating"].notna())
    return rows.assign(
        answer=rows["response"].fillna("") if role == "correct" else roles.table.text(roles.required(role))
    )


def _labelled(
    roles: Roles, rows: pd.DataFrame, description: Description, cell: Cell | None = None
) -> pd.DataFrame:
    """The rows with their predictors, from the cell where it states them and else from the table."""
    stated = {name: label for name, label in cell or () if label is not None}
    status = rows["status"][~rows.index.duplicated()]
    labels: dict[str, pd.Series | str | float] = {}
    for name in (*description.factor_names, "category"):
        of_all = name == "category" or (name == "group" and name not in description.factors)
        if name in stated:
            labels[name] = stated[name]
        elif name in description.factors and cell is None and not roles.source(name):
            labels[name] = roles.table.text([name])  # Fails, with the names of the columns that there are.
        else:
            labels[name] = roles.labels(name, of_all or ~status.isin(["new", ""]))
    for name in description.slopes:
        if name in stated:
            labels[name] = _stated_number(name, stated[name])
        elif roles.source(name) or roles.values.get(name):
            labels[name] = _slope(roles, name)
    # A table of cells needs no item, so a column of that name need not be whole.
    if not rows.index.is_unique and not all(map(roles.table.is_usable, roles.source("item"))):
        return rows.assign(**labels, item="")
    return rows.assign(**labels, item=each(roles.labels("item"), lambda item: "" if is_blank(item) else item))


def _slope(roles: Roles, name: str) -> pd.Series:
    if codes := roles.values.get(name):
        values = {label: _stated_number(name, label) for label in codes}
        blank = each(roles.table.text(roles.required(name)), is_blank, bool)
        return roles.labels(name, ~blank).map(values).astype(float)
    if len(roles.source(name)) > 1:
        raise InputError(f'The slope "{name}" has several columns in the description. Name one.')
    return roles.table.numbers(roles.source(name)[0])


def _stated_number(slope: str, label: str) -> float:
    if pd.isna(value := parse_number(label)) and not is_blank(label):
        raise InputError(f'The description gives the slope "{slope}" the value "{label}". Write a number.')
    return value


def _whole_answer(roles: Roles, rows: pd.DataFrame) -> pd.Series:
    more = list(
        filter(roles.table.is_usable, [*roles.source("rating"), *(roles.columns["confidence"] or ())])
    )
    return each(rows["answer"] + " " + roles.table.text(more) if more else rows["answer"], code_key)


def _holds_counts(roles: Roles, rows: pd.DataFrame, description: Description) -> bool:
    """Whether a column `n` counts each row's answer. Labs also use that name for a trial's number."""
    if not roles.source("n") or roles.columns["n"]:
        return bool(roles.source("n"))
    person = roles.identities()["participant"]
    if rows["response"].dropna().isin(["old", "new"]).all():
        kinds = rows[["status", "category", *description.factor_names]]
        if kinds.assign(participant=person, answer=_whole_answer(roles, rows)).duplicated().any():
            return False
    n = each(roles.table.text(roles.source("n")), parse_number, float).groupby(person)
    # Counts that all differ are few and far apart, and not those of single items.
    serial = (n.max() - n.min() < n.size()) | bool(roles.source("item"))
    return not ((n.size() > 11) & (n.nunique() == n.size()) & serial).all()
