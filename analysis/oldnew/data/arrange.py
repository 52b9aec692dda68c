"""From tidy rows to a design: the order of the labels, and who shares which new items."""

from collections.abc import Sequence

import pandas as pd

from oldnew.data.description import Description
from oldnew.data.design import Design
from oldnew.data.labels import code_key, each, is_blank, listing, natural, unify_codes
from oldnew.data.limits import check_limit
from oldnew.data.repeats import counted_once
from oldnew.data.roles import Roles
from oldnew.errors import InputError

ORDERS = {"phase": "in time order", "condition": "the reference first", "group": "the reference first"}


def order_labels(
    roles: Roles, role: str, labels: pd.Series, stated: Sequence[str] | None, unordered: list[str]
) -> tuple[str, ...]:
    """The stated order, checked against the data. Without one, a fixed order and a line in `unordered`."""
    labels = unify_codes(labels)
    if (labels != "").any():
        _refuse(roles, labels == "", role, f"names no {role}, though other rows do. Fill it in.")
    found = sorted(labels.unique(), key=natural)
    check_limit("cells in the design", len(found), roles.table.name, f"Check the column for {role}.")
    if stated is None:
        if len(found) > 1:
            unordered.append(
                f"The order of the {role}s ({listing(found)}) sets the sign of their effects. Give it, "
                f"{ORDERS[role]}, with --{role}s, or as `{role}s` in the study description."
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
        f"is an unknown label: the {role}s given are {listing(stated)}; found are {listing(found)}. "
        "Correct it, add it to the list, or leave its rows out with [drop] in the study description.",
    )
    if absent := [label for label in stated if code_key(label) not in map(code_key, found)]:
        raise InputError(
            f"{roles.table.name} has no {role} {listing(absent)}, only {listing(found)}. Correct the list."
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
                f"{roles.table.name}, column {listing(roles.required('status'))}: there are no {status} "
                "items with an answer, so memory cannot be told from guessing. Add them, or check "
                "[values.status] and [values.response] in the study description."
            )
    old = rows["status"] == "old"
    phases, conditions = (
        order_labels(roles, role, rows[role][old], stated, unordered)
        for role, stated in (("phase", description.phases), ("condition", description.conditions))
    )
    condition = respell(rows["condition"], conditions)
    shared = len(conditions) > 1 and (description.new_shared_by == "conditions" or not any(condition[~old]))
    if len(conditions) > 1 and not shared:
        problem = (
            f"is none of the conditions ({listing(conditions)}), though other new items have one. Correct "
            'it, or set new_shared_by = "conditions" in the study description.'
        )
        _refuse(roles, ~old & (condition == ""), "condition", problem)
    elif shared and description.new_shared_by != "conditions":
        _check_one_pool(roles, rows["condition"][~old], notes)
    design = Design(phases, conditions, shared)
    check_limit("cells in the design", design.n_cells, roles.table.name, "Merge phases or conditions.")

    category = unify_codes(each(rows["category"], lambda label: "" if is_blank(label) else label))
    rows = rows.assign(phase=respell(rows["phase"], phases), condition=condition, category=category)
    if "response" not in rows:
        rows = counted_once(roles, rows, design, description)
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


def _check_one_pool(roles: Roles, labels: pd.Series, notes: list[str]) -> None:
    """New items whose `labels` are no conditions may still have a code for each condition's own pool."""
    codes = sorted((code for code in unify_codes(labels).unique() if not is_blank(code)), key=natural)
    if len(codes) > 1:
        raise InputError(
            f"{roles.table.name}, column {listing(roles.required('condition'))}: new items have the codes "
            f"{listing(codes)}. Say under [{roles.heading}.condition] in the study description which condition "
            'each belongs to, or set new_shared_by = "conditions" if all conditions share them.'
        )
    if codes:
        notes.append(f"New items have {listing(codes)} as their condition, and are read as one pool.")


def _refuse(roles: Roles, bad: pd.Series, role: str, problem: str) -> None:
    if bad.any() and not roles.source(role):
        raise InputError(f"The {role} of one of the description's [[cells]] {problem}")
    roles.refuse(bad, role, problem)
