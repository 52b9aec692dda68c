"""Rows of a count table that count the same items again. Adding them up would inflate the evidence."""

import pandas as pd

from oldnew.data.description import Description
from oldnew.data.design import Design
from oldnew.data.labels import quoted_list
from oldnew.data.levels import plural
from oldnew.data.predictors import BUILT_IN
from oldnew.data.roles import Roles
from oldnew.errors import InputError


def counted_once(roles: Roles, rows: pd.DataFrame, design: Design, description: Description) -> pd.DataFrame:
    """The rows without the repeats that the description announces. Any other repeat is an error."""
    scopes = {factor.name: factor.scope for factor in design.within}
    scopes |= {slope.name: slope.scope for slope in design.slopes if slope.scope != "between"}
    kinds = ["participant", "status", *scopes, "category"]
    is_new = (rows["status"] == "new") & (design.kind != "categories")
    old, new = rows[~is_new], rows[is_new]
    # An item that stands for a whole cell, such as a list's name, does not make rows differ.
    item = ["item"] if (rows.groupby(kinds, dropna=False)["item"].nunique() > 1).any() else []
    _refuse_doubled(roles, old, [*kinds, *item])
    own = [name for name, scope in scopes.items() if scope == "within"]
    if description.new_shared_by:
        return pd.concat([old, _once(roles, new, ["participant", *own, *item])])
    if len(new) and not item:
        # The counts of one or two participants can agree between conditions by chance.
        for name, enough in (*((name, 3) for name in own), ("phase", 1)):
            same = ["participant", *(other for other in own if other != name)]
            if _n_repeating(new, same, name) >= enough:
                raise InputError(_repeated(roles, new, same, name, description))
    hint = " If false alarms are repeated on each row, say so with `new_shared_by`."
    _refuse_doubled(roles, new, [*kinds, *item], hint)
    return rows


def _once(roles: Roles, new: pd.DataFrame, pool: list[str]) -> pd.DataFrame:
    one_category = new.groupby(pool, dropna=False)["category"].transform("nunique") == 1
    new = new.assign(category=new["category"].where(one_category, "")).drop_duplicates([*pool, "answer", "n"])
    if (clash := new.duplicated([*pool, "answer"])).any():
        raise InputError(
            f"{roles.table.place(clash.idxmax())}: the count of new items differs from that on the "
            "participant's other rows, though `new_shared_by` says that they are the same items. Correct "
            "it, or pick rows with [keep] in the study description."
        )
    return new


def _n_repeating(new: pd.DataFrame, same: list[str], name: str) -> int:
    """How many pools repeat some false alarms at each level of a predictor; none unless all of them do."""
    levels = new.groupby(same)[name].transform("nunique")
    new = new.assign(name=levels)[(levels > 1) & (new["answer"] != "new")]
    answers = new.groupby([*same, "answer"]).agg(
        low=("n", "min"), high=("n", "max"), listed=("n", "size"), levels=("name", "first")
    )
    everywhere = (answers["low"] == answers["high"]) & (answers["listed"] >= answers["levels"])
    return int((answers["high"] > 0).groupby(same).any().sum()) if everywhere.all() else 0


def _repeated(roles: Roles, new: pd.DataFrame, same: list[str], name: str, description: Description) -> str:
    columns = [
        column for cell in description.cells if cell.status == "new" for column in (*cell.n_old, *cell.n)
    ]
    columns = columns or [*roles.source("n_old"), *roles.source("n")]
    place = roles.table.place(new.duplicated([*same, "answer"]).idxmax())
    return (
        f"{place}{', column ' + quoted_list(columns) if columns else ''}: the false alarms are repeated for every "
        f"{name}, in every participant. If they are the same new items, set new_shared_by = "
        f'"{BUILT_IN.get(name, name)}" in the study description, and they are counted once.'
        + (f' If the {plural(name)} have their own, set it to "phases".' if name != "phase" else "")
    )


def _refuse_doubled(roles: Roles, rows: pd.DataFrame, kinds: list[str], hint: str = "") -> None:
    kind = rows.groupby([*kinds, "answer"], dropna=False).ngroup()
    if not (again := kind.duplicated()).any():
        return
    table, twins = roles.table, rows[kind == kind[again].iloc[0]]
    first, second = (table.frame.loc[row].dropna() for row in twins.index[:2])
    differing = [name for key, name in table.spelling.items() if first.get(key) != second.get(key)]
    cause = f"They differ in {quoted_list(differing, 4)}." if differing else "They are the same."
    if roles.source("n") and not roles.columns["n"]:
        hint += ' If each row is one trial, and "n" is no count, set n = "" under [columns].'
    raise InputError(
        f'{table.place(twins.index[1])}: participant "{twins["participant"].iloc[0]}" has a second count of '
        f"the same {twins['status'].iloc[0]} items, after {table.place(twins.index[0])}. {cause} Remove one, "
        "name the column that tells them apart with --factor, or in the study description pick rows with "
        f"[keep], or name the study, phase or condition.{hint}"
    )
