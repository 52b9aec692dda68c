"""Any contrast of cells, in each group and between the groups."""

from collections import Counter
from collections.abc import Mapping
from numbers import Real

import pandas as pd
import xarray as xr

from oldnew.data.design import Design
from oldnew.errors import InputError
from oldnew.inference.fit import Fit
from oldnew.results.estimates import DRAW, estimate
from oldnew.results.profiles import cell_contrast
from oldnew.results.summary import group_differences

Cells = Mapping[tuple[str, str], float] | Mapping[str, float]
CONTRAST_COLUMNS = ["group", "mean", "lower", "upper", "pr_positive", "pr_rope", "mcse", "ess", "r_hat"]


def contrast_estimates(
    fit: Fit, cells: Cells, *, rope: float | tuple[float, float] | None = None
) -> pd.DataFrame:
    """A weighted sum of memory in log-odds or d': a row for each group, and for each difference of groups."""
    draws = cell_contrast(fit, spell_out(cells, fit.counts.design))
    if (differences := group_differences(draws)).sizes["group"]:
        draws = xr.concat([draws, differences], "group")
    table = estimate(draws, rope=fit.model.scale.rope if rope is None else rope)
    return table.assign(pr_positive=(draws > 0).mean(DRAW).to_numpy())[CONTRAST_COLUMNS]


def spell_out(cells: Cells, design: Design) -> dict[tuple[str, str], float]:
    """Share the weight of a phase or a condition that is named alone equally among its cells.

    Examples
    --------
    >>> spell_out({"late": 1}, Design(("early", "late"), ("a", "b")))
    {('late', 'a'): 0.5, ('late', 'b'): 0.5}
    """
    if not isinstance(cells, Mapping) or not all(isinstance(weight, Real) for weight in cells.values()):
        raise InputError(
            "Give a contrast as a number for each cell, as in {('post', 'CS+'): 1, ('post', 'CS-'): -1}."
        )
    weights: Counter = Counter()
    for name, weight in cells.items():
        named = _cells_of(name, design) if isinstance(name, str) else [name]
        weights.update(dict.fromkeys(named, weight / len(named)))
    return dict(weights)


def _cells_of(label: str, design: Design) -> list[tuple[str, str]]:
    if label in design.phases and label in design.conditions:
        raise InputError(f"{label!r} is both a phase and a condition. Name each cell as (phase, condition).")
    if label in design.phases:
        return [(label, condition) for condition in design.conditions]
    if label in design.conditions:
        return [(phase, label) for phase in design.phases]
    valid = ", ".join(map(repr, filter(None, design.phases + design.conditions))) or "none"
    raise InputError(f"There is no phase or condition {label!r}. This design has: {valid}.")
