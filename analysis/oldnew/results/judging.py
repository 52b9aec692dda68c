"""Any comparison of groups and cells: its estimate, and the decision on it."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from oldnew.inference.fit import Fit
from oldnew.inference.schema import UndefinedFamilyError
from oldnew.models.family import Parameter
from oldnew.models.parameters import Parameters
from oldnew.models.structure import Structure
from oldnew.results.cells import change_in_weights, mean_weights
from oldnew.results.decisions import DEPENDS, Decision, Rules, decide, disagree
from oldnew.results.estimates import Rope, bounds, estimate, mean_and_hdi
from oldnew.results.other_scale import on_other_scale, other_link

ROUNDING = 1e-9


def compared(
    structure: Structure,
    given: Parameters,
    parameter: str,
    rows: np.ndarray,
    along: tuple[str, ...] = (),
    *,
    by_subgroup: bool = False,
) -> np.ndarray:
    """The comparisons of a `Judge` as (..., comparison), or their change per unit of each predictor `along`."""
    weights, trial_slope = mean_weights(given, by_subgroup=by_subgroup), ""
    for name in along:
        if name in structure.trial_slopes:
            trial_slope = name
        else:
            weights = np.broadcast_to(change_in_weights(structure, given, name), weights.shape)
    return _per_unit(structure, weights @ structure.to_cells(parameter, trial_slope).T, rows, along)


def _per_unit(
    structure: Structure, cells: np.ndarray, rows: np.ndarray, along: tuple[str, ...]
) -> np.ndarray:
    return cells.reshape(*cells.shape[:-2], -1) @ rows.T / structure.sd_of(along)


@dataclass(frozen=True, eq=False)
class Judge:
    """A comparison is a row over groups and cells, the cells changing fastest.

    The groups are the fixed ones, or a single one; with `by_subgroup`, they are a mixture's subgroups.
    `along` names slopes, or the category.
    """

    fit: Fit
    rules: Rules
    by_subgroup: bool = False
    _other_scale: dict[tuple[str, ...], np.ndarray] = field(default_factory=dict, init=False)

    @cached_property
    def _posterior(self) -> Parameters:
        return self.fit.parameters()

    def values(self, parameter: str, rows: np.ndarray, along: tuple[str, ...] = ()) -> np.ndarray:
        structure = self.fit.structure
        return compared(structure, self._posterior, parameter, rows, along, by_subgroup=self.by_subgroup)

    def estimates(
        self, parameter: Parameter, rows: np.ndarray, along: tuple[str, ...] = (), rope: Rope = None
    ) -> pd.DataFrame:
        """The columns of `estimate`, the `decision`, and what a higher value means. A slope's ROPE is per SD."""
        if rope is None:
            rope = self.rules.rope_of(parameter) / self.fit.structure.sd_of(along)
        table = estimate(self.values(parameter.name, rows, along), rope=rope, interval=self.rules.interval)
        own, others = self._decide(table, rope), self._on_other_scale(parameter, rows, along, rope)
        decisions = [
            DEPENDS if place in others and disagree(decision, others[place]) else decision.strength
            for place, decision in enumerate(own)
        ]
        return table.assign(decision=decisions, higher_means=parameter.higher)

    def _decide(self, table: pd.DataFrame, rope: float | tuple[float, float]) -> list[Decision]:
        return [decide(row, rope, interval=self.rules.interval) for row in table.to_dict("records")]

    def _on_other_scale(
        self,
        parameter: Parameter,
        rows: np.ndarray,
        along: tuple[str, ...],
        rope: float | tuple[float, float],
    ) -> dict[int, Decision]:
        """By position, for the comparisons of memory whose cells differ in bias."""
        structure = self.fit.structure
        if structure.design.kind != "old/new" or not parameter.profile:
            return {}
        bias = mean_and_hdi(self.values("bias", rows, along), self.rules.interval)
        # A weighted sum whose weights do not cancel is a level, and compares nothing.
        compares = bool(along) | (np.abs(rows.sum(axis=1)) < ROUNDING)
        differ = np.flatnonzero(compares & ((bias["lower"] > ROUNDING) | (bias["upper"] < -ROUNDING)))
        if not len(differ):
            return {}
        if along not in self._other_scale:
            try:
                cells = on_other_scale(structure, self._posterior, along, by_subgroup=self.by_subgroup)
            except UndefinedFamilyError:
                return {}
            self._other_scale[along] = cells
        (low, high), ratio = bounds(rope), other_link(structure).rope / parameter.rope
        rope = (ratio * low, ratio * high)
        draws = _per_unit(structure, self._other_scale[along], rows[differ], along)
        decisions = self._decide(estimate(draws, rope=rope, interval=self.rules.interval), rope)
        return dict(zip(differ.tolist(), decisions, strict=True))
