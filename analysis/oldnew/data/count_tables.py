"""Counts as a table that `read` takes back unchanged."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oldnew.data.counts import SCALE, Counts
from oldnew.data.design import Tree
from oldnew.data.predictors import BUILT_IN
from oldnew.data.wide import category_columns


def count_table(counts: Counts) -> pd.DataFrame:
    """The counts as `read` takes them, without the optional columns that would be empty.

    There is a row for each participant and cell, and within those for each item and value of a trial's slope.
    Ratings have a row each, and a tree's categories a column each.

    Examples
    --------
    >>> from oldnew.data.read import read
    >>> trials = {"participant": "a", "status": ["old", "old", "new"], "response": ["old", "old", "new"]}
    >>> count_table(read(pd.DataFrame(trials)).counts)
      participant status  n_old  n_trials
    0           a    old      2         2
    1           a    new      0         1
    """
    design = counts.design
    participant, cell = np.nonzero(counts.n_trials == 0)
    empty = pd.DataFrame({"participant": participant, "cell": cell})
    answered = counts.n.any(axis=1)
    rows = (
        pd.concat([counts.rows[answered], empty], ignore_index=True) if len(empty) else counts.rows[answered]
    )
    order = np.lexsort((rows["cell"], rows["participant"]))
    rows, n = (
        rows.iloc[order].reset_index(drop=True),
        np.pad(counts.n[answered], ((0, len(empty)), (0, 0)))[order],
    )
    people = counts.participants.iloc[rows["participant"]].reset_index(drop=True)
    table = pd.concat(
        [
            people[["study", "name", *(factor.name for factor in design.between)]],
            design.cells.iloc[rows["cell"]].reset_index(drop=True),
        ],
        axis=1,
    ).rename(columns={"name": "participant"})
    table["category"] = counts.category[rows["participant"], rows["cell"]]
    table["item"] = rows["item"].fillna("") if "item" in rows else ""
    table = table.loc[:, (table != "").any()].assign(
        **{slope.name: (people if slope.scope == "between" else rows)[slope.name] for slope in design.slopes}
    )
    if design.kind == "old/new":
        return table.assign(n_old=n[:, 1], n_trials=n.sum(axis=1))
    if design.kind == "ratings":
        return _by_rating(table, n, people[SCALE].to_numpy(), sparse=rows.shape[1] > 2)
    return _by_category(table, n, design.trees)


def _by_rating(
    table: pd.DataFrame, n: NDArray[np.int64], lengths: NDArray[np.int64], *, sparse: bool
) -> pd.DataFrame:
    """A `sparse` table leaves out ratings that were not given, so it states the length of the scale."""
    listed = np.arange(n.shape[1]) < lengths[:, None]
    row, rating = np.nonzero(listed & ((n > 0) | ~n.any(axis=1, keepdims=True)) if sparse else listed)
    stated = {SCALE: lengths[row]} if sparse or len(set(lengths)) > 1 else {}
    return table.iloc[row].assign(**stated, rating=rating + 1, n=n[row, rating]).reset_index(drop=True)


def _by_category(table: pd.DataFrame, n: NDArray[np.int64], trees: Sequence[Tree]) -> pd.DataFrame:
    """The trees' rows side by side where they agree in all else; a tree that a row lacks is blank."""
    labels = table.drop(columns="status")
    row = labels.groupby(list(labels), dropna=False, sort=False).ngroup().to_numpy()
    wide = labels.drop_duplicates(ignore_index=True)
    columns = {}
    for tree, names in zip(trees, category_columns(trees), strict=True):
        own = (table["status"] == tree.status).to_numpy()
        for answer, name in enumerate(names):
            counted = pd.Series(n[own, answer], row[own])
            columns[name] = counted.reindex(wide.index).astype(
                "int64" if len(counted) == len(wide) else "Int64"
            )
    return pd.concat([wide, pd.DataFrame(columns)], axis=1)


def label_orders(counts: Counts) -> dict[str, tuple[str, ...]]:
    """Each factor's levels in order, under the name of the column that holds them."""
    return {factor.name: factor.levels for factor in counts.design.factors}


def description_of(counts: Counts) -> dict[str, Any]:
    """The keys of a study description under which `count_table` reads back as these counts."""
    factors, keys = list(counts.design.factors), dict[str, Any]()
    for name, key in BUILT_IN.items():
        if factors and factors[0].name == name and (factors[0].scope == "between") == (name == "group"):
            keys[key] = list(factors.pop(0).levels)
    keys["factors"] = {factor.name: list(factor.levels) for factor in factors}
    keys["slopes"] = [slope.name for slope in counts.design.slopes]
    return {key: value for key, value in keys.items() if value}
