"""The levels of a factor, in the order that was stated."""

from collections.abc import Sequence

import pandas as pd

from oldnew.data.labels import code_key, each, natural, quoted_list, unify_codes
from oldnew.data.limits import check_limit
from oldnew.data.predictors import BUILT_IN, Predictors
from oldnew.data.roles import Roles
from oldnew.errors import InputError


def what_order(name: str) -> str:
    return "in time order" if name == "phase" else "the reference first"


def plural(name: str) -> str:
    return BUILT_IN.get(name, f'levels of "{name}"')


def ordered_levels(
    roles: Roles, name: str, labels: pd.Series, predictors: Predictors, unordered: list[str]
) -> tuple[str, ...]:
    """The stated order, checked against the data. Without one, a fixed order and a line in `unordered`."""
    labels, stated, these = unify_codes(labels), predictors.order(name), plural(name)
    if (labels != "").any():
        refuse_level(roles, labels == "", name, f"names no {name}, though other rows do. Fill it in.")
    found = sorted(labels.unique(), key=natural)
    check_limit("cells in the design", len(found), roles.table.name, f"Check the column for {name}.")
    if found == [""] and (name in predictors.factors or any(stated or ())):
        raise InputError(
            f"The {these} are asked for, but {roles.table.name} has no {name} labels. "
            "Name their column under [columns] in the study description."
        )
    if stated is None:
        if len(found) > 1:
            how = f"--{these}, or as `{these}`"
            if name in predictors.factors:
                how = f"--factor {name}=ref,other, or under `factors`"
            unordered.append(
                f"The order of the {these} ({quoted_list(found)}) sets the sign of their effects. Give it, "
                f"{what_order(name)}, with {how} in the study description."
            )
        return tuple(found)
    keys = [code_key(label) for label in stated]
    if len(set(keys)) < len(keys) or not keys:
        raise InputError(f"The {these} are given as {quoted_list(stated) or 'none'}. List each of them once.")
    refuse_level(
        roles,
        ~each(labels, code_key).isin(keys),
        name,
        f"is an unknown label: the {these} given are {quoted_list(stated)}; found are {quoted_list(found)}. "
        "Correct it, add it to the list, or leave its rows out with [drop] in the study description.",
    )
    if absent := [label for label in stated if code_key(label) not in map(code_key, found)]:
        raise InputError(
            f"{roles.table.name} has no {name} {quoted_list(absent)}, only {quoted_list(found)}. Correct the list."
        )
    return tuple(stated)


def respell(labels: pd.Series, known: Sequence[str]) -> pd.Series:
    """Labels as `known` spells them; empty where it lacks them."""
    spelling = {code_key(label): label for label in known}
    return each(labels, lambda label: spelling.get(code_key(label), ""))


def refuse_level(roles: Roles, bad: pd.Series, name: str, problem: str) -> None:
    if bad.any() and not roles.source(name):
        raise InputError(f"The {name} of one of the description's [[cells]] {problem}")
    roles.refuse(bad, name, problem)
