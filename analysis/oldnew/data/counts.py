"""How often each participant gave each answer: all that the models see."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from oldnew.data.design import Design, joined

SCALE = "n_ratings"


@dataclass(frozen=True, eq=False)
class Counts:
    """Rows of predictors, with a count for each answer. A single trial is a row whose counts sum to one.

    Parameters
    ----------
    participants
        Indexed by a unique label, `participant`. It has the text columns `study` (empty if there is none) and
        `name`, a column for each factor and slope between participants and, for ratings, `n_ratings`.
    rows
        The positions of the `participant` and of the `cell` in `design.cells`; `item`, where items are known;
        and a column for each slope of the trials, which is NaN where that does not apply.
    n
        (row, answer), in the order of the tree's answers. A shorter tree or scale leaves the last ones at zero.
    category
        (participant, cell): the items' category; empty where it is unknown or mixed.
    """

    design: Design
    participants: pd.DataFrame
    rows: pd.DataFrame
    n: NDArray[np.int64]
    category: NDArray[np.str_]

    @classmethod
    def of_cells(
        cls, design: Design, participants: pd.DataFrame, answers: ArrayLike, category: ArrayLike = ""
    ) -> Self:
        """From `answers` as (participant, cell, answer), with one row for each participant and cell."""
        n = np.asarray(answers, np.int64)
        participant, cell = np.indices(n.shape[:2]).reshape(2, -1)
        rows = pd.DataFrame({"participant": participant, "cell": cell})
        categories = np.broadcast_to(np.asarray(category, np.str_), n.shape[:2]).copy()
        return cls(design, participants, rows, n.reshape(len(rows), -1), categories)

    def __len__(self) -> int:
        return len(self.participants)

    @cached_property
    def answers(self) -> NDArray[np.int64]:
        """The counts as (participant, cell, answer)."""
        return self.by_cell(self.n)

    def by_cell(self, n: NDArray[Any]) -> NDArray[Any]:
        """Add up any counts of these rows, from (..., row, answer) to (..., participant, cell, answer)."""
        shape = len(self), len(self.design.cells)
        place = np.ravel_multi_index((self.rows["participant"], self.rows["cell"]), shape)
        order = place.argsort(kind="stable")
        filled, starts = np.unique(place[order], return_index=True)
        totals = np.zeros((*n.shape[:-2], shape[0] * shape[1], n.shape[-1]), n.dtype)
        totals[..., filled, :] = np.add.reduceat(n[..., order, :], starts, axis=-2)
        return totals.reshape(*n.shape[:-2], *shape, -1)

    @property
    def n_trials(self) -> NDArray[np.int64]:
        """Answered trials as (participant, cell)."""
        return self.answers.sum(axis=-1)

    @property
    def n_old(self) -> NDArray[np.int64]:
        """The "old" answers as (participant, cell)."""
        return (self.answers * self.means_old[:, None]).sum(axis=-1)

    @property
    def means_old(self) -> NDArray[np.bool_]:
        """(participant, answer): the upper half of the person's scale. A scale's midpoint does not mean "old"."""
        lengths = self.participants[SCALE].to_numpy() if self.design.scales else np.full(len(self), 2)
        return np.arange(self.design.n_answers) >= lengths[:, None] / 2

    @property
    def studies(self) -> tuple[str, ...]:
        return tuple(self.participants["study"].unique())

    @cached_property
    def group(self) -> pd.Series:
        """Each participant's label among `design.groups`; empty without groups."""
        levels = self.participants[[factor.name for factor in self.design.between]].to_numpy()
        return pd.Series(list(map(joined, levels)), self.participants.index, str, "group")

    @property
    def categories(self) -> tuple[str, ...]:
        """The categories of the answered cells, in alphabetical order."""
        return tuple(np.unique(self.category[self.n_trials > 0]).tolist())

    @cached_property
    def category_code(self) -> NDArray[np.float64] | None:
        """-1/2 for the first category and +1/2 for the second, or None where no effect can be estimated.

        That takes two categories, one a cell, that are counterbalanced: some cell holds each of them.
        """
        if len(self.categories) != 2 or "" in self.categories:
            return None
        first, second = ((self.category == name) & (self.n_trials > 0) for name in self.categories)
        studied = (self.design.cells["status"] == self.design.trees[0].status).to_numpy()
        if not (first.any(axis=0) & second.any(axis=0))[studied].any():
            return None
        return (second.astype(float) - first) / 2

    def select(self, keep: ArrayLike) -> Self:
        """The participants that a boolean mask or an array of distinct positions picks, and their groups."""
        picked = np.arange(len(self))[np.asarray(keep)]
        participants, position = self.participants.iloc[picked], np.full(len(self), -1)
        position[picked] = np.arange(len(picked))
        rows = self.rows.assign(participant=position[self.rows["participant"]])
        theirs = (rows["participant"] >= 0).to_numpy()
        factors = tuple(
            replace(factor, levels=tuple(filter(set(participants[factor.name]).__contains__, factor.levels)))
            if factor.scope == "between"
            else factor
            for factor in self.design.factors
        )
        design = replace(self.design, factors=factors)
        if design.scales and len(picked):
            design = design.rated(*participants[SCALE].unique().tolist())
        n = self.n[theirs, : design.n_answers]
        return type(self)(design, participants, rows[theirs].reset_index(drop=True), n, self.category[picked])

    def added_up(self, apart: Sequence[str] = ()) -> Self:
        """Add up the rows of each participant and cell, but for those that differ in the columns `apart`."""
        same = self.rows.groupby(["participant", "cell", *apart], dropna=False)
        row = same.ngroup().to_numpy()
        n = np.column_stack([np.bincount(row, answers, same.ngroups) for answers in self.n.T])
        rows = same.size().index.to_frame(index=False)
        slopes = tuple(s for s in self.design.slopes if s.scope == "between" or s.name in apart)
        return replace(self, design=replace(self.design, slopes=slopes), rows=rows, n=n.astype(np.int64))

    def table(self) -> pd.DataFrame:
        """One row for each participant and cell, empty ones too, with `n_trials` and, but for trees, `n_old`."""
        table = self.participants.reset_index().merge(self.design.cells, how="cross")
        said_old = {} if self.design.kind == "categories" else {"n_old": self.n_old.ravel()}
        return table.assign(category=self.category.ravel(), **said_old, n_trials=self.n_trials.ravel())
