"""What an experiment varied, what people could answer, and the cells that follow from that."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from math import prod
from typing import Literal, Self

import pandas as pd

# A predictor belongs to the person, to every trial, or to old items alone, whose new items it then shares.
Scope = Literal["between", "within", "shared"]
Kind = Literal["old/new", "ratings", "categories"]


@dataclass(frozen=True)
class Factor:
    """Its levels are in order: the reference first or, for the factor `phase`, in time."""

    name: str
    levels: tuple[str, ...]
    scope: Scope = "within"


@dataclass(frozen=True)
class Slope:
    """A numeric predictor."""

    name: str
    scope: Scope = "between"


@dataclass(frozen=True)
class Tree:
    """The items of one status, and the answers that they can get."""

    status: str
    answers: tuple[str, ...]


OLD_NEW = (Tree("old", ("new", "old")), Tree("new", ("new", "old")))


@dataclass(frozen=True)
class Design:
    """Which kinds of item each participant was tested on, and what sets participants apart.

    Parameters
    ----------
    factors
        In the order in which an interaction names them.
    kind, trees
        Old/new answers and ratings have the trees ``old`` and ``new``, with their answers from surest new to
        surest old. Categories have the trees of an EQN file.
    scales
        The lengths of the rating scales in use, in rising order. `trees` has the answers of the longest.

    Examples
    --------
    >>> Design.of(["early", "late"], ["a", "b"]).cells.to_numpy().tolist()[3:5]
    [['old', 'late', 'b'], ['new', '', 'a']]
    """

    factors: tuple[Factor, ...] = ()
    slopes: tuple[Slope, ...] = ()
    kind: Kind = "old/new"
    trees: tuple[Tree, ...] = OLD_NEW
    scales: tuple[int, ...] = ()

    @classmethod
    def of(
        cls,
        phases: Sequence[str] = (),
        conditions: Sequence[str] = (),
        groups: Sequence[str] = (),
        *,
        shared_new: bool = False,
    ) -> Self:
        """The design of the three factors that need no declaring. Phases always share their new items."""
        factors = (
            Factor("phase", tuple(phases), "shared"),
            Factor("condition", tuple(conditions), "shared" if shared_new else "within"),
            Factor("group", tuple(groups), "between"),
        )
        return cls(tuple(factor for factor in factors if any(factor.levels)))

    def rated(self, *scales: int) -> Self:
        """The same design, answered on rating scales of these lengths."""
        answers = tuple(str(rating) for rating in range(1, max(scales) + 1))
        trees = (Tree("old", answers), Tree("new", answers))
        return replace(self, kind="ratings", trees=trees, scales=tuple(sorted(set(scales))))

    def scoped(self, *scopes: Scope) -> tuple[Factor, ...]:
        return tuple(factor for factor in self.factors if factor.scope in scopes)

    @property
    def within(self) -> tuple[Factor, ...]:
        """The factors of the cells. The first changes fastest, so cells that share new items lie together."""
        return self.scoped("shared") + self.scoped("within")

    @property
    def between(self) -> tuple[Factor, ...]:
        return self.scoped("between")

    def levels(self, name: str) -> tuple[str, ...]:
        """A factor's levels. One that the design lacks has a single, unnamed level."""
        return next((factor.levels for factor in self.factors if factor.name == name), ("",))

    @property
    def n_pools(self) -> int:
        """How many separate sets of new items there are."""
        return _combinations(self.scoped("within"))

    @property
    def n_cells(self) -> int:
        """Known without listing them, as they may be too many for that."""
        return sum(_combinations(self.factors_of(tree.status)) for tree in self.trees)

    @property
    def n_groups(self) -> int:
        return _combinations(self.between)

    @property
    def n_answers(self) -> int:
        return max(len(tree.answers) for tree in self.trees)

    def factors_of(self, status: str) -> tuple[Factor, ...]:
        return self.scoped("within") if status == "new" and self.kind != "categories" else self.within

    @cached_property
    def cells(self) -> pd.DataFrame:
        """Each cell's status and its level of each factor within participants, which is empty if it has none."""
        names = [factor.name for factor in self.factors if factor.scope != "between"]
        parts = [crossing(self.factors_of(tree.status)).assign(status=tree.status) for tree in self.trees]
        cells = pd.concat(parts, ignore_index=True).reindex(columns=["status", *names])
        return cells.astype(object).fillna("").astype(str).rename_axis("cell")

    @cached_property
    def groups(self) -> tuple[str, ...]:
        """A label for each combination of the factors between participants; none without such factors."""
        return tuple(map(joined, crossing(self.between).to_numpy())) if self.between else ()


def crossing(factors: Sequence[Factor]) -> pd.DataFrame:
    """Every combination of levels, with the first factor changing fastest. No factors give one empty row."""
    rows = [row[::-1] for row in product(*(factor.levels for factor in reversed(factors)))]
    return pd.DataFrame(rows, range(len(rows)), [factor.name for factor in factors])


def _combinations(factors: Sequence[Factor]) -> int:
    return prod(len(factor.levels) for factor in factors)


def joined(levels: Iterable[str]) -> str:
    return ", ".join(filter(None, levels))
