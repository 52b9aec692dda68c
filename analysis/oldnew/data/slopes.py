"""Numeric predictors: whose they are, and leaving out what has no value."""

import pandas as pd

from oldnew.data.description import Description
from oldnew.data.design import Scope, Slope
from oldnew.data.labels import column_key, counted, natural, quoted_list
from oldnew.data.roles import Roles
from oldnew.errors import InputError


def with_slopes(
    roles: Roles,
    rows: pd.DataFrame,
    description: Description,
    covariates: pd.DataFrame | None,
    notes: list[str],
    *,
    trees: bool,
) -> tuple[tuple[Slope, ...], pd.DataFrame]:
    """The slopes, and the answers that have a value of each. One that the rows lack comes from `covariates`."""
    slopes = []
    for name in description.slopes:
        if name not in rows:
            rows = rows.assign(**{name: rows["participant"].map(_covariate(roles, name, covariates))})
        slopes.append(Slope(name, _scope(rows[rows["n"] > 0], name, description, trees=trees)))
        rows = _with_values(rows, slopes[-1], notes)
    for name in description.slopes:
        if rows[name][rows["n"] > 0].nunique() < 2:
            raise InputError(
                f'{roles.table.name}: the slope "{name}" has fewer than two different values among the answered '
                "trials, so it has no effect to estimate. Check its column, or leave it out."
            )
    return tuple(slopes), rows


def _covariate(roles: Roles, name: str, covariates: pd.DataFrame | None) -> pd.Series:
    columns = {} if covariates is None else dict(covariates.items())
    for column, values in columns.items():
        if column_key(column) == column_key(name):
            return values
    raise InputError(
        f'There is no column for the slope "{name}". {roles.table.name} has '
        f"{quoted_list(roles.table.spelling.values(), 30)}, and the covariates are "
        f"{quoted_list(columns) or 'not given'}. Correct the name, or give a table that has it with --covariates."
    )


def _scope(answered: pd.DataFrame, name: str, description: Description, *, trees: bool) -> Scope:
    def is_constant(rows: pd.DataFrame) -> bool:
        return bool((rows.groupby("participant")[name].nunique() <= 1).all())

    if is_constant(answered):
        return "between"
    new = answered[answered["status"] == "new"]
    return "shared" if not trees and (description.shares_new(name) or is_constant(new)) else "within"


def _with_values(rows: pd.DataFrame, slope: Slope, notes: list[str]) -> pd.DataFrame:
    values, person = rows[slope.name], rows["participant"]
    if slope.scope == "between":
        values = values.where(rows["n"] > 0).groupby(person).transform("first")
        lacking = values.isna()
        if names := sorted(set(person[lacking]), key=natural):
            notes.append(
                f'Left out {counted(len(names), "participant")} with no "{slope.name}": {quoted_list(names)}.'
            )
    else:
        applies = (rows["status"] != "new") | (slope.scope == "within")
        values = values.where(applies)
        lacking = applies & values.isna() & (rows["n"] > 0)
        if lacking.any():
            notes.append(
                f'Left out {counted(rows["n"][lacking].sum(), "trial")} with no "{slope.name}", from '
                f"{counted(person[lacking].nunique(), 'participant')}."
            )
    return rows.assign(**{slope.name: values})[~lacking]
