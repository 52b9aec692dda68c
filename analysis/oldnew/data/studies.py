"""The parts of a table that a description codes in different ways, and the columns that each reads."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from oldnew.data.description import Cell, Coding, Description
from oldnew.data.labels import code_key, column_key, each, unify_codes
from oldnew.data.roles import Roles
from oldnew.data.table import RawTable


@dataclass(frozen=True, eq=False)
class Part:
    """The rows of one study or of several, with the cells and the scale that the description gives them."""

    roles: Roles
    cells: tuple[Cell, ...]
    n_ratings: int | None


def roles_of_test(
    table: RawTable, description: Description, coding: Coding | None = None, study: str = ""
) -> Roles:
    """The memory test as the description reads it, or as the `coding` of one `study` does."""
    columns = dict.fromkeys([*description.factors, *description.slopes]) | dict(description.columns)
    values = dict(description.values)
    if coding:
        columns |= {role: names for role, names in coding.columns if names is not None}
        values |= {role: codes for role, codes in coding.values if codes}
    columns |= dict.fromkeys(_displaced(columns, values, description), ())
    return Roles(table, columns, values, f"study.{study}.values" if coding else "values")


def by_study(table: RawTable, description: Description) -> list[Part]:
    """The rows of each study that is coded in its own way, and then the others."""
    parts, others = [], table
    if description.study:
        keys = each(unify_codes(roles_of_test(table, description).labels("study", needed=False)), code_key)
        for name, coding in description.study.items():
            roles = roles_of_test(table.select(keys == code_key(name)), description, coding, name)
            parts.append(
                Part(roles, coding.cells or description.cells, coding.n_ratings or description.n_ratings)
            )
        others = table.select(~keys.isin([code_key(name) for name in description.study]))
    parts.append(Part(roles_of_test(others, description), description.cells, description.n_ratings))
    return [part for part in parts if len(part.roles.table.frame)]


def _displaced(columns: Mapping[str, Any], values: Mapping[str, Any], description: Description) -> list[str]:
    """The roles whose name a column has by chance: the description gives it another of the same sort."""
    declared = [*description.factors, *description.slopes]
    rivals = dict.fromkeys(("phase", "condition", "group"), (*description.factor_names, *description.slopes))
    rivals |= dict.fromkeys(("study", "category", "n"), tuple(declared))
    rivals |= {"response": ("rating", "confidence", "correct"), "rating": ("confidence", *declared)}
    return [
        role
        for role, others in rivals.items()
        if not (columns[role] or values.get(role) or description.order(role) or role in declared)
        and any([column_key(name) for name in columns[other] or ()] == [role] for other in others)
    ]
