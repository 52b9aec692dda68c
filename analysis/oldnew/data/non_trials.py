"""Rows that an experiment's software writes besides its trials, such as instruction screens."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from oldnew.data.accuracy import scores
from oldnew.data.answers import RESPONSE, answer_role
from oldnew.data.description import Description
from oldnew.data.design import Tree
from oldnew.data.labels import answer_key, each, is_blank, label_key, parse_number
from oldnew.data.roles import Roles
from oldnew.data.studies import Part, by_study
from oldnew.data.table import RawTable
from oldnew.data.wide import implied_cells


def non_trials(table: RawTable, description: Description, trees: Sequence[Tree]) -> pd.Index:
    """The rows with neither a truth nor an answer. One that has an answer stays, to be refused."""
    found = table.frame.index[:0]
    for part in by_study(table, description):
        if (suspect := _without_truth(part, trees)).any():
            answered = _has_answer(part, part.roles.among(suspect), trees)
            found = found.append(answered.index[~answered])
    return found


def totals(roles: Roles) -> pd.Series:
    """The rows that add up the others, as a spreadsheet's last row may. They are known by name or by their sums."""
    table, columns = roles.table, roles.required("participant")
    name = table.text(columns)
    found = each(name, lambda text: label_key(text) in ("total", "totals", "grand total"), bool)
    if len(name) > 3 and (name == name.iloc[-1]).sum() == 1 and pd.isna(parse_number(name.iloc[-1])):
        numbers = (
            table.frame[list(table.spelling)]
            .fillna("")
            .apply(lambda values: each(values, parse_number, float))
        )
        last = numbers.iloc[-1].dropna()
        found.iloc[-1] |= last.any() and np.allclose(last, numbers.iloc[:-1][last.index].sum())
    return found & ~found.all()


def _without_truth(part: Part, trees: Sequence[Tree]) -> pd.Series:
    roles = part.roles
    if part.cells or implied_cells(roles, trees) or (trees and not roles.source("status")):
        return roles.table.text(roles.required("participant")) == ""
    columns = roles.required("status")
    blank = each(roles.table.text(columns), is_blank, bool)
    return blank & roles.table.translate(columns, roles.values["status"]).isna() if blank.any() else blank


def _has_answer(part: Part, roles: Roles, trees: Sequence[Tree]) -> pd.Series:
    """A key that ends an instruction screen is none of the answers."""
    table, cells = roles.table, part.cells or implied_cells(part.roles, trees)
    role = "response" if trees else "n_old" if cells else answer_role(part.roles)
    if cells or role == "n_old":
        columns = [name for cell in cells for name in (*cell.n_old, *cell.n)] or roles.required("n_old")
        return (
            pd.concat([each(table.text([name]), parse_number, float) for name in columns], axis=1)
            .notna()
            .any(axis=1)
        )
    if role == "correct":
        return scores(roles).isin(["yes", "no"])
    text = table.text(roles.required(role))
    labels = table.translate(
        roles.required(role), roles.values[role] or (RESPONSE if role == "response" else {})
    )
    answered = labels.notna()
    if trees:
        answered |= each(text, answer_key).isin([answer_key(name) for tree in trees for name in tree.answers])
    elif role == "rating":
        answered |= each(text, parse_number, float).notna()
    return answered & (labels != "missed") & ~each(text, is_blank, bool)
