"""How often each participant said "old" in each cell: all that the models see."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from oldnew.data.design import Design


@dataclass(frozen=True, eq=False)
class Counts:
    """Counts of "old" answers, as (participant, cell) arrays in the order of `design.cells`.

    Parameters
    ----------
    participants
        Indexed by a unique label, `participant`. The text columns `study`, `name` and `group` are empty
        where they do not apply. Groups are fixed by the experimenter.
    n_old, n_trials
        "Old" answers and answered trials. An empty cell has zero of both.
    category
        The items' category in each cell; empty where it is unknown or mixed.
    groups
        The order of the groups, the reference first. Empty without groups.
    """

    design: Design
    participants: pd.DataFrame
    n_old: NDArray[np.int64]
    n_trials: NDArray[np.int64]
    category: NDArray[np.str_]
    groups: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.participants)

    @property
    def studies(self) -> tuple[str, ...]:
        return tuple(self.participants["study"].unique())

    @property
    def categories(self) -> tuple[str, ...]:
        """The categories of the answered cells, in alphabetical order."""
        return tuple(np.unique(self.category[self.n_trials > 0]).tolist())

    @property
    def category_code(self) -> NDArray[np.float64] | None:
        """-1/2 for the first category and +1/2 for the second, or None where no effect can be estimated.

        That takes two categories, one a cell, that are counterbalanced: some cell holds each of them.
        """
        if len(self.categories) != 2 or "" in self.categories:
            return None
        first, second = ((self.category == name) & (self.n_trials > 0) for name in self.categories)
        old = slice(self.design.n_old_cells)
        if not (first.any(axis=0) & second.any(axis=0))[old].any():
            return None
        return (second.astype(float) - first) / 2

    def select(self, keep: ArrayLike) -> Self:
        """The participants that a boolean mask or an array of positions picks."""
        rows = np.asarray(keep)
        participants = self.participants.iloc[rows]
        return replace(
            self,
            participants=participants,
            n_old=self.n_old[rows],
            n_trials=self.n_trials[rows],
            category=self.category[rows],
            groups=tuple(group for group in self.groups if (participants["group"] == group).any()),
        )

    def table(self) -> pd.DataFrame:
        """One row for each participant and cell, empty cells included."""
        table = self.participants.reset_index().merge(self.design.cells, how="cross")
        return table.assign(
            category=self.category.ravel(), n_old=self.n_old.ravel(), n_trials=self.n_trials.ravel()
        )
