"""Rows of a count table that count the same items again. Adding them up would inflate the evidence."""

import pandas as pd

from oldnew.data.description import Description
from oldnew.data.design import Design
from oldnew.data.labels import listing
from oldnew.data.roles import Roles
from oldnew.errors import InputError

_NUMBERS = ["n_old", "n_trials"]


def counted_once(roles: Roles, rows: pd.DataFrame, design: Design, description: Description) -> pd.DataFrame:
    """The rows without the repeats that the description announces. Any other repeat is an error."""
    old, new = (rows[rows["status"] == status] for status in ("old", "new"))
    _refuse_doubled(roles, old)
    pool = ["participant"] if design.shared_new else ["participant", "condition"]
    if description.new_shared_by:
        return pd.concat([old, _once(roles, new, pool)])
    columns = [name for cell in description.cells if cell.status == "new" for name in cell.n_old]
    # The counts of one or two participants can agree between conditions by chance.
    for role, same, enough in (("condition", ["participant"], 3), ("phase", pool, 1)):
        if _n_repeating(new, same, role) >= enough:
            again = new[new.duplicated([*same, "n_old"])].iloc[0]
            raise InputError(
                f"{roles.table.place(again.name)}, column {listing(columns or roles.required('n_old'))}: the "
                f"false alarms ({again['n_old']} of {again['n_trials']}) are repeated for every {role}, in "
                f'every participant. If they are the same new items, set new_shared_by = "{role}s" in the '
                "study description, and they are counted once."
                + (' If each condition has its own, set it to "phases".' if role == "condition" else "")
            )
    _refuse_doubled(roles, new, " If false alarms are repeated on each row, say so with `new_shared_by`.")
    return rows


def _once(roles: Roles, new: pd.DataFrame, pool: list[str]) -> pd.DataFrame:
    one_category = new.groupby(pool)["category"].transform("nunique") == 1
    new = new.assign(category=new["category"].where(one_category, "")).drop_duplicates([*pool, *_NUMBERS])
    if (clash := new.duplicated(pool)).any():
        raise InputError(
            f"{roles.table.place(clash.idxmax())}: the count of new items differs from that on the "
            "participant's other rows, though `new_shared_by` says that they are the same items. Correct "
            "it, or pick rows with [keep] in the study description."
        )
    return new


def _n_repeating(new: pd.DataFrame, same: list[str], role: str) -> int:
    """How many pools repeat some false alarms at each level of the role; none unless all of them do."""
    pools = new.groupby(same).agg(levels=(role, "nunique"), low=("n_old", "min"), high=("n_old", "max"))
    pools = pools[pools["levels"] > 1]
    return int((pools["high"] > 0).sum()) if (pools["low"] == pools["high"]).all() else 0


def _refuse_doubled(roles: Roles, rows: pd.DataFrame, hint: str = "") -> None:
    cells = rows[["participant", "phase", "condition", "category"]]
    if not (again := cells.duplicated()).any():
        return
    table, twins = roles.table, rows[(cells == cells[again].iloc[0]).all(axis=1)]
    first, second = (table.frame.loc[row].dropna() for row in twins.index[:2])
    differing = [name for key, name in table.spelling.items() if first.get(key) != second.get(key)]
    cause = f"They differ in {listing(differing, 4)}." if differing else "They are the same."
    raise InputError(
        f'{table.place(twins.index[1])}: participant "{twins["participant"].iloc[0]}" has a second count of '
        f"the same {twins['status'].iloc[0]} items, after {table.place(twins.index[0])}. {cause} Remove one, "
        f"or in the study description pick rows with [keep], or name the study, phase or condition.{hint}"
    )
