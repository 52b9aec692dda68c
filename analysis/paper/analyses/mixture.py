"""A mixture's cells under the names that the paper's printed numbers have, and odds ratios between them."""

import pandas as pd
import xarray as xr

from oldnew.inference.fit import Fit
from oldnew.models.family import LOG_ODDS
from oldnew.results.cells import cell_values
from oldnew.results.estimates import Rope, estimate

NO_MIXTURE = "The mixture did not converge on these data."
SHORT_NAMES = {
    "group": {"subgroup 1": "group1", "subgroup 2": "group2"},
    "phase": {"pre-conditioning": "pre", "conditioning": "cond", "post-conditioning": "post"},
    "condition": {"CS-": "csminus", "CS+": "csplus"},
}


def subgroup_cells(fit: Fit) -> xr.DataArray:
    """Draws of the log-odds of recognition by `group`, `phase` and `condition`, under their `SHORT_NAMES`."""
    cells = cell_values(fit)
    return cells.assign_coords(
        {axis: [short[label] for label in cells[axis].to_numpy()] for axis, short in SHORT_NAMES.items()}
    )


def by_label(draws: xr.DataArray, *, rope: Rope = None, odds_ratio: bool = False) -> pd.DataFrame:
    """`estimate`, indexed by the draws' labels."""
    table = estimate(draws, rope=rope, odds_ratio=odds_ratio)
    labels = list(table.loc[:, :"mean"].columns[:-1])
    return table.set_index(labels) if labels else table


def odds_ratios(log_odds: xr.DataArray) -> pd.DataFrame:
    return by_label(log_odds, rope=LOG_ODDS.rope, odds_ratio=True)


def phase_contrast(cells: xr.DataArray, phase: str, versus: str) -> pd.DataFrame:
    """Odds ratios of one phase against another in each `group`.

    They are taken `over` each condition, over their ``average``, and over their ``sum``, as the paper prints them.
    """
    step = cells.sel(phase=phase) - cells.sel(phase=versus)
    both = {"average": step.mean("condition"), "sum": step.sum("condition")}
    contrasts = xr.Dataset(both).merge(step.to_dataset("condition"))
    return odds_ratios(contrasts.to_dataarray("over").transpose(..., "group", "over"))
