"""From tidy rows to a design: each factor's levels and scope, and who shares which new items."""

from dataclasses import replace

import pandas as pd

from oldnew.data.description import Description
from oldnew.data.design import Design, Factor, Scope, joined
from oldnew.data.labels import each, is_blank, natural, quoted_list, unify_codes
from oldnew.data.levels import ordered_levels, plural, refuse_level, respell
from oldnew.data.limits import check_limit
from oldnew.data.predictors import BUILT_IN
from oldnew.data.roles import Roles
from oldnew.errors import InputError

_SECOND_GROUP = (
    "is a second group for this participant. Correct it; or, if names recur between groups, list both columns "
    "for `participant` in the study description; or, if it varies within people, give it another name under "
    '[columns] there, as in kind = "group", and add --factor kind=ref,other.'
)


def arrange(
    roles: Roles,
    rows: pd.DataFrame,
    design: Design,
    description: Description,
    notes: list[str],
    unordered: list[str],
) -> tuple[Design, pd.DataFrame]:
    """The design with its factors, and the rows with their levels as those spell them."""
    _refuse_untested(roles, rows, design)
    new = (rows["status"] == "new") & (design.kind != "categories")
    labelled = ~new & (rows["status"] != "")
    factors = []
    for name in description.factor_names:
        plain_group = name == "group" and name not in description.factors
        labels = rows[name][(labelled | new) if plain_group else labelled]
        levels = ordered_levels(roles, name, labels, description, unordered)
        level, own = respell(rows[name], levels), None
        if any(levels) and (plain_group or (name in description.factors and name != "phase")):
            known = level.mask((level == "") | (new & description.shares_new(name)))
            own = _own_levels(roles, name, known, rows["participant"], required=name == "group")
        scope: Scope = "within" if own is None else "between"
        if own is None and new.any():
            scope = _scope(roles, Factor(name, levels), rows[name][new], description, notes)
        rows = rows.assign(**{name: level if own is None else own})
        if any(levels):
            factors.append(Factor(name, levels, scope))
    design = replace(design, factors=tuple(factors))
    for size in (design.n_cells, design.n_groups):
        check_limit("cells in the design", size, roles.table.name, "Merge levels, or leave out a factor.")
    if len(set(design.groups)) < len(design.groups):
        raise InputError(
            f"{roles.table.name}: commas in their levels give two groups one name. Rename a level."
        )
    category = unify_codes(each(rows["category"], lambda label: "" if is_blank(label) else label))
    return design, rows.assign(category=category)


def pooled(
    roles: Roles, rows: pd.DataFrame, design: Design, description: Description, notes: list[str]
) -> pd.DataFrame:
    """The rows with the levels of their cells: new items have none of a factor that shares them."""
    if design.kind == "categories":
        return rows
    new = rows["status"] == "new"
    if rows["phase"][new].nunique() > 1 and description.new_shared_by is None:
        notes.append(
            "New items have phases in the data. They are pooled, as all phases share their new items."
        )
    for factor in design.within:
        if factor.scope == "shared" or len(factor.levels) == 1:
            level = "" if factor.scope == "shared" else factor.levels[0]
            rows = rows.assign(**{factor.name: rows[factor.name].mask(new, level)})
    if names := [factor.name for factor in design.scoped("within")]:
        old_pools, new_pools = (
            set(map(tuple, rows.loc[kind & (rows["n"] > 0), names].drop_duplicates().to_numpy()))
            for kind in (~new, new)
        )
        if lacking := sorted(map(joined, old_pools - new_pools)):
            raise InputError(
                f"{roles.table.name}, column {quoted_list(c for name in names for c in roles.required(name))}: there "
                f"are no new items in {quoted_list(lacking)}. If all {plural(names[-1])} share one pool, "
                f"{_share(names[-1])} in the study description, or leave the {names[-1]} of new items empty."
            )
    return rows


def _refuse_untested(roles: Roles, rows: pd.DataFrame, design: Design) -> None:
    tested = set(rows["status"][rows["n"] > 0].unique())
    for tree in design.trees:
        if tree.status not in tested and design.kind == "categories":
            raise InputError(
                f'{roles.table.name} has no answer in tree "{tree.status}". Add its trials, or take the tree '
                "out of the model."
            )
        if tree.status not in tested:
            raise InputError(
                f"{roles.table.name}, column {quoted_list(roles.required('status'))}: there are no {tree.status} "
                "items with an answer, so memory cannot be told from guessing. Add them, or check "
                "[values.status] and [values.response] in the study description."
            )


def _own_levels(
    roles: Roles, name: str, known: pd.Series, person: pd.Series, *, required: bool
) -> pd.Series | None:
    """Each row's participant's level, if everyone has just one."""
    own = known.groupby(person).transform("first")
    if (second := known.notna() & (known != own)).any():
        roles.refuse(second & required, name, _SECOND_GROUP)
        return None
    refuse_level(roles, own.isna(), name, f"gives this participant no {name}. Fill it in.")
    return own


def _scope(
    roles: Roles, factor: Factor, of_new: pd.Series, description: Description, notes: list[str]
) -> Scope:
    """Whether a factor's levels have their own new items, going by the labels `of_new` items."""
    name, has_level = factor.name, respell(of_new, factor.levels) != ""
    if name == "phase" or (len(factor.levels) > 1 and description.shares_new(name)):
        return "shared"
    if len(factor.levels) == 1:
        return "within"
    if has_level.any():
        problem = (
            f"is none of the {plural(name)} ({quoted_list(factor.levels)}), though other new items have one. "
            f"Correct it, or {_share(name)} in the study description."
        )
        refuse_level(roles, ~has_level, name, problem)
        return "within"
    # Labels that are no levels may still be a code for each level's own pool.
    codes = sorted((code for code in unify_codes(of_new).unique() if not is_blank(code)), key=natural)
    if len(codes) > 1:
        raise InputError(
            f"{roles.table.name}, column {quoted_list(roles.required(name))}: new items have the codes "
            f"{quoted_list(codes)}. Say under [{roles.heading}.{name}] in the study description which {name} "
            f"each belongs to, or {_share(name)} if all {plural(name)} share them."
        )
    if codes:
        notes.append(f"New items have {quoted_list(codes)} as their {name}, and are read as one pool.")
    return "shared"


def _share(name: str) -> str:
    return f'set new_shared_by = "{BUILT_IN.get(name, name)}"'
