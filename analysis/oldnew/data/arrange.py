"""From tidy rows to a design: the order of the labels, and who shares which new items."""

from collections.abc import Sequence

import pandas as pd

from oldnew.data.description import Description
from oldnew.data.design import Design
from oldnew.data.labels import code_key, each, is_blank, listing, natural, several, unify
from oldnew.data.limits import check_limit
from oldnew.data.roles import Roles
from oldnew.data.table import FILE, LINE
from oldnew.errors import InputError

_ORDER = {"phase": "in time order", "condition": "the reference first", "group": "the reference first"}


def order_labels(
    roles: Roles, role: str, labels: pd.Series, stated: Sequence[str] | None, unordered: list[str]
) -> tuple[str, ...]:
    """The stated order, checked against the data. Without one, a fixed order and a line in `unordered`."""
    if (labels != "").any():
        _refuse(roles, labels == "", role, f"names no {role}, though other rows do. Fill it in.")
    found = sorted(unify(labels, code_key).unique(), key=natural)
    check_limit("cells in the design", len(found), roles.table.name, f"Check the column for {role}.")
    if stated is None:
        if len(found) > 1:
            unordered.append(
                f"The order of the {role}s ({listing(found)}) decides the sign of their effects, and is not "
                f"stated. Give it, {_ORDER[role]}, with --{role}s, or as `{role}s` in the study description."
            )
        return tuple(found)
    keys = [code_key(label) for label in stated]
    if len(set(keys)) < len(keys) or not keys:
        raise InputError(f"The {role}s are given as {listing(stated) or 'none'}. List each of them once.")
    if found == [""] and keys != [""]:
        raise InputError(
            f"{role.capitalize()}s are given, but {roles.table.name} has no {role} labels. "
            "Name their column under [columns] in the study description."
        )
    _refuse(
        roles,
        ~each(labels, code_key).isin(keys),
        role,
        f"is an unknown label: the {role}s are given as {listing(stated)}, and the data has {listing(found)}. "
        "Correct it, add it to the list, or leave its rows out with [drop] in the study description.",
    )
    if absent := [label for label in stated if code_key(label) not in map(code_key, found)]:
        raise InputError(
            f"{roles.table.name} has no {role} {listing(absent)}, only {listing(found)}. Take it off the list."
        )
    return tuple(stated)


def respell(labels: pd.Series, known: Sequence[str]) -> pd.Series:
    """Labels as `known` spells them; empty where it lacks them."""
    spelling = {code_key(label): label for label in known}
    return each(labels, lambda label: spelling.get(code_key(label), ""))


def arrange(
    roles: Roles, rows: pd.DataFrame, description: Description, notes: list[str], unordered: list[str]
) -> tuple[Design, pd.DataFrame]:
    """The design, and the rows with the labels of its cells."""
    for status in ("old", "new"):
        if not rows["n_trials"][rows["status"] == status].any():
            raise InputError(
                f"{roles.table.name}, column {listing(roles.required('status'))}: there are no {status} items "
                "with an answer. Memory can be told from guessing only with both old and new items. Add "
                "them, or check [values.status] and [values.response] in the study description."
            )
    old = rows["status"] == "old"
    phases, conditions = (
        order_labels(roles, role, _blank_if_unused(rows[role][old]), stated, unordered)
        for role, stated in (("phase", description.phases), ("condition", description.conditions))
    )
    condition = respell(rows["condition"], conditions)
    shared = len(conditions) > 1 and (description.new_shared_by == "conditions" or not any(condition[~old]))
    if len(conditions) > 1 and not shared:
        problem = (
            f"is not one of the conditions ({listing(conditions)}), though other new items have one. Correct "
            'it, or set new_shared_by = "conditions" in the study description.'
        )
        _refuse(roles, ~old & (condition == ""), "condition", problem)
    elif shared and description.new_shared_by != "conditions":
        unknown = sorted({label for label in rows["condition"][~old] if not is_blank(label)}, key=natural)
        if unknown:
            notes.append(f"New items have {listing(unknown)} as their condition, and are read as one pool.")
    design = Design(phases, conditions, shared)
    check_limit("cells in the design", design.n_cells, roles.table.name, "Merge phases or conditions.")

    category = unify(each(rows["category"], lambda label: "" if is_blank(label) else label), code_key)
    rows = rows.assign(phase=respell(rows["phase"], phases), condition=condition, category=category)
    if "response" not in rows:
        _refuse_doubled_counts(roles, rows)
        rows = _new_counts_once(roles, rows, design, description)
    new = rows["status"] == "new"
    if rows["phase"][new].nunique() > 1 and description.new_shared_by is None:
        notes.append(
            "New items have phases in the data. They are pooled, as all phases share their new items."
        )
    rows.loc[new, "phase"] = ""
    if len(design.pools) == 1:
        rows.loc[new, "condition"] = design.pools[0]
    if lacking := set(design.pools) - set(rows["condition"][new & (rows["n_trials"] > 0)]):
        raise InputError(
            f"{roles.table.name}, column {listing(roles.required('condition'))}: there are no new items in "
            f'{listing(sorted(lacking))}. If all conditions share one pool, set new_shared_by = "conditions" '
            "in the study description, or leave the condition of new items empty."
        )
    return design, rows


def _blank_if_unused(labels: pd.Series) -> pd.Series:
    """A column of nothing but NA is unused. Beside other labels, NA or "none" is a label."""
    return each(labels, lambda _: "") if labels.nunique() == 1 and is_blank(labels.iloc[0]) else labels


def _refuse(roles: Roles, bad: pd.Series, role: str, problem: str) -> None:
    if bad.any() and not roles.source(role):
        raise InputError(f"The {role} of one of the description's [[cells]] {problem}")
    roles.refuse(bad, role, problem)


def _refuse_doubled_counts(roles: Roles, rows: pd.DataFrame) -> None:
    cell = ["participant", "status", "phase", "condition", "category"]
    old = rows[rows["status"] == "old"]
    if (again := old.duplicated(cell)).any():
        raise _doubled(roles, old[(old[cell] == old[cell][again].iloc[0]).all(axis=1)])


def _doubled(roles: Roles, rows: pd.DataFrame) -> InputError:
    table = roles.table
    first, second = (table.frame.loc[row].drop([FILE, LINE]) for row in rows.index[:2])
    differing = [table.spelling[key] for key in first.index[first != second] if key in table.spelling]
    cause = f"They differ in {listing(differing, 4)}." if differing else "They are the same."
    return InputError(
        f'{table.place(rows.index[1])}: participant "{rows["participant"].iloc[0]}" has a second count of the '
        f"same {rows['status'].iloc[0]} items, after {table.place(rows.index[0])}. {cause} Remove one, or use "
        "the study description to pick rows with [keep] or to name the study, phase or condition."
    )


def _new_counts_once(
    roles: Roles, rows: pd.DataFrame, design: Design, description: Description
) -> pd.DataFrame:
    """Count tables often repeat the false alarms beside each count of hits. Adding them up would be wrong."""
    new = rows[rows["status"] == "new"]
    pool = ["participant"] if design.shared_new else ["participant", "condition"]
    repeat = new.duplicated([*pool, "n_old", "n_trials"])
    if description.new_shared_by:
        if (clash := new[~repeat].duplicated(pool)).any():
            raise InputError(
                f"{roles.table.place(clash.idxmax())}: the count of new items differs from that on the "
                "participant's other rows, though `new_shared_by` says that they are the same items. Correct "
                "it, or pick rows with [keep] in the study description."
            )
        return pd.concat([rows[rows["status"] == "old"], new[~repeat]])
    for shared_by, same in (("conditions", ["participant"]), ("phases", pool)):
        role = shared_by.removesuffix("s")
        if _all_repeated(new, same, role):
            again = new[new.duplicated([*same, "n_old", "n_trials"])]
            columns = [name for cell in description.cells if cell.status == "new" for name in cell.n_old]
            raise InputError(
                f"{roles.table.place(again.index[0])}, column {listing(columns or roles.required('n_old'))}: "
                f"the false alarms ({again['n_old'].iloc[0]} of {several(again['n_trials'].iloc[0], 'trial')}) "
                f"are repeated for every {role}, in every participant. If they are the same new items, set "
                f'new_shared_by = "{shared_by}" in the study description, and they are counted once.'
            )
    cell = ["participant", "phase", "condition", "category"]
    if (again := new.duplicated(cell)).any():
        twins = new[(new[cell] == new[cell][again].iloc[0]).all(axis=1)]
        raise InputError(
            f"{_doubled(roles, twins)} If false alarms are repeated on each row, say so with `new_shared_by`."
        )
    return rows


def _all_repeated(new: pd.DataFrame, same: list[str], role: str) -> bool:
    """Whether each pool has one count on all its rows. One or two participants can do that by chance."""
    pools = new.groupby(same).agg(levels=(role, "nunique"), n_old=("n_old", "nunique"), top=("n_old", "max"))
    pools = pools[pools["levels"] > 1]
    enough = (pools["top"] > 0).sum() >= (3 if role == "condition" else 1)
    return bool(enough and (pools["n_old"] == 1).all())
