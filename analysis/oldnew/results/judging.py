"""Any comparison of groups and cells: its estimate, and the decision on it."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from oldnew.inference.fit import Fit
from oldnew.inference.schema import UndefinedFamilyError
from oldnew.models.coding import Matrix
from oldnew.models.family import Parameter
from oldnew.models.parameters import Parameters
from oldnew.models.structure import Structure
from oldnew.results.cells import fixed_group_weights
from oldnew.results.decisions import DEPENDS, Decision, Rules, decide, disagree
from oldnew.results.estimates import Rope, estimate, mean_and_hdi
from oldnew.results.other_scale import on_other_scale, other_link


def compared(
    structure: Structure,
    given: Parameters,
    parameter: str,
    rows: Matrix,
    slopes: tuple[str, ...] = (),
    *,
    by_subgroup: bool = False,
) -> np.ndarray:
    """The comparisons of a `Judge` as (..., comparison). With `slopes`, their change per unit of each."""
    weights = given["mean"] if by_subgroup else fixed_group_weights(given)
    for name in set(slopes) & set(structure.person_slopes):
        weights = given["slope"][..., structure.person_slopes.index(name), :, :]
    cells = weights @ structure.to_cells(parameter, "".join(set(slopes) & set(structure.trial_slopes))).T
    return cells.reshape(*cells.shape[:-2], -1) @ rows.T / structure.sd_of(slopes)


@dataclass(frozen=True, eq=False)
class Judge:
    """A comparison is a row over groups and cells, the cells changing fastest.

    The groups are the fixed ones, or a single one; with `by_subgroup`, they are a mixture's subgroups.
    """

    fit: Fit
    rules: Rules
    by_subgroup: bool = False

    @cached_property
    def _posterior(self) -> Parameters:
        return self.fit.parameters()

    def values(self, parameter: str, rows: Matrix, slopes: tuple[str, ...] = ()) -> np.ndarray:
        return compared(
            self.fit.structure, self._posterior, parameter, rows, slopes, by_subgroup=self.by_subgroup
        )

    def estimates(
        self, parameter: Parameter, rows: Matrix, slopes: tuple[str, ...] = (), rope: Rope = None
    ) -> pd.DataFrame:
        """The columns of `estimate`, the `decision`, and what a `higher` value means. A slope's ROPE is per SD."""
        rope = self.rules.rope_of(parameter) / self.fit.structure.sd_of(slopes) if rope is None else rope
        table = estimate(self.values(parameter.name, rows, slopes), rope=rope, interval=self.rules.interval)
        decisions = self._decide(table, rope)
        for place, other in self._on_other_scale(parameter, rows, slopes, rope).items():
            if disagree(decisions[place], other):
                decisions[place] = Decision(DEPENDS, 0)
        return table.assign(decision=[each.strength for each in decisions], higher_means=parameter.higher)

    def _decide(self, table: pd.DataFrame, rope: float | tuple[float, float]) -> list[Decision]:
        return [decide(row, rope, interval=self.rules.interval) for row in table.to_dict("records")]

    def _on_other_scale(
        self, parameter: Parameter, rows: Matrix, slopes: tuple[str, ...], rope: float | tuple[float, float]
    ) -> dict[int, Decision]:
        """By position, for the comparisons of memory whose cells differ in bias."""
        structure = self.fit.structure
        if (
            structure.design.kind != "old/new"
            or not parameter.profile
            or set(slopes) - set(structure.person_slopes)
        ):
            return {}
        bias = mean_and_hdi(self.values("bias", rows, slopes), self.rules.interval)
        # A weighted sum whose weights do not cancel is a level, and compares nothing.
        compares = bool(slopes) | (np.abs(rows.sum(axis=1)) < 1e-9)
        differ = np.flatnonzero(compares & ((bias["lower"] > 1e-9) | (bias["upper"] < -1e-9)))
        if not len(differ) or self._other is None:
            return {}
        cells, ratio = self._other["".join(slopes)], other_link(self.fit).rope / parameter.rope
        rope = (ratio * rope[0], ratio * rope[1]) if isinstance(rope, tuple) else ratio * rope
        draws = cells.reshape(*cells.shape[:2], -1) @ rows[differ].T / self.fit.structure.sd_of(slopes)
        decisions = self._decide(estimate(draws, rope=rope, interval=self.rules.interval), rope)
        return dict(zip(differ.tolist(), decisions, strict=True))

    @cached_property
    def _other(self) -> dict[str, np.ndarray] | None:
        with suppress(UndefinedFamilyError):
            return on_other_scale(self.fit, by_subgroup=self.by_subgroup)
        return None
