"""The cells of a recognition experiment, and the weights that describe them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.linalg import block_diag


@dataclass(frozen=True)
class Design:
    """Which kinds of item each participant was tested on.

    Parameters
    ----------
    phases
        Kinds of old item that share their new items, in time order. One unnamed phase is ``("",)``.
    conditions
        The reference first. One unnamed condition is ``("",)``.
    shared_new
        Whether all conditions share one pool of new items.

    Examples
    --------
    >>> Design(("early", "late"), ("CS-", "CS+")).weights.index.tolist()[:3]
    ['memory', 'late vs early', 'CS+ vs CS-, early']
    """

    phases: tuple[str, ...] = ("",)
    conditions: tuple[str, ...] = ("",)
    shared_new: bool = False

    @property
    def pools(self) -> tuple[str, ...]:
        """The condition of each pool of new items; a shared pool has none."""
        return ("",) if self.shared_new else self.conditions

    @property
    def n_old_cells(self) -> int:
        return len(self.phases) * len(self.conditions)

    @property
    def n_cells(self) -> int:
        """The number of cells, which is also the number of weights."""
        return self.n_old_cells + len(self.pools)

    @cached_property
    def cells(self) -> pd.DataFrame:
        """Status, phase and condition of each cell: old items condition by condition, then new items."""
        old = [("old", phase, condition) for condition in self.conditions for phase in self.phases]
        new = [("new", "", pool) for pool in self.pools]
        return pd.DataFrame(old + new, columns=["status", "phase", "condition"]).rename_axis("cell")

    @cached_property
    def weights(self) -> pd.DataFrame:
        """One row a weight: its `part` (memory or bias), `kind` (mean, phase or condition) and levels."""
        reference, *others = self.conditions
        rows = [("memory", "memory", "mean", "", "")]
        rows += [
            (f"{later} vs {earlier}", "memory", "phase", later, "")
            for earlier, later in zip(self.phases, self.phases[1:], strict=False)
        ]
        rows += [
            (f"{other} vs {reference}" + (f", {phase}" if phase else ""), "memory", "condition", phase, other)
            for other in others
            for phase in self.phases
        ]
        rows += [("bias", "bias", "mean", "", "")]
        rows += [(f"bias: {pool} vs {reference}", "bias", "condition", "", pool) for pool in self.pools[1:]]
        return pd.DataFrame(rows, columns=["weight", "part", "kind", "phase", "condition"]).set_index(
            "weight"
        )

    @cached_property
    def contrasts(self) -> NDArray[np.float64]:
        """The hypothesis matrix, (weight, cell). Phase contrasts are summed over conditions."""
        return block_diag(_contrasts(len(self.phases), len(self.conditions)), _contrasts(1, len(self.pools)))

    @cached_property
    def matrix(self) -> NDArray[np.float64]:
        """The design matrix, (cell, weight)."""
        return np.linalg.inv(self.contrasts).astype(np.float64)


def _contrasts(n_phases: int, n_conditions: int) -> NDArray[np.float64]:
    each_phase, each_condition = np.eye(n_phases), np.eye(n_conditions)
    return np.vstack(
        [
            np.full(n_phases * n_conditions, 1 / (n_phases * n_conditions)),
            np.kron(np.ones(n_conditions), np.diff(each_phase, axis=0)),
            np.kron(each_condition[1:] - each_condition[0], each_phase),
        ]
    )
