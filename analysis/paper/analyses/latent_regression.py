"""Regressions between participants' true effects, from the covariance that a fit estimates for them."""

from typing import Any

import numpy as np
import xarray as xr

from oldnew.inference.fit import Fit
from oldnew.inference.labelling import DRAW
from oldnew.models.estimates import PAPER_DESIGN
from oldnew.models.parameters import covariance
from oldnew.results.contrasts import contrast_row
from paper.analyses.phase_contrasts import advantage_in

PRE, DURING, POST = PAPER_DESIGN.levels("phase")
# Each measure of a participant: its parameter, and a weight for each cell. A phase is the mean of its two cells.
MEASURES: dict[str, tuple[str, dict[Any, float]]] = {
    "retroactive": ("memory", advantage_in(PRE)),
    "conditioning": ("memory", advantage_in(DURING)),
    "proactive": ("memory", advantage_in(POST)),
    "proactive less retroactive": ("memory", {**advantage_in(POST), (PRE, "CS+"): -1, (PRE, "CS-"): 1}),
    "peak": ("memory", {DURING: 1, PRE: -1}),
    "peak over both": ("memory", {DURING: 1, PRE: -0.5, POST: -0.5}),
    "peak for CS-": ("memory", {(DURING, "CS-"): 1, (PRE, "CS-"): -1}),
    "bias": ("bias", {"CS+": 1, "CS-": -1}),
}


def covariance_draws(fit: Fit) -> xr.DataArray:
    """The covariance of `MEASURES` over participants, as (chain, draw, measure, other)."""
    design, to_cells = fit.counts.design, fit.structure.to_cells
    rows = np.array([contrast_row(cells, design) @ to_cells(name) for name, cells in MEASURES.values()])
    names = {"measure": list(MEASURES), "other": list(MEASURES)}
    return xr.DataArray(rows @ covariance(fit.parameters()) @ rows.T, names, (*DRAW, *names))


def link(spread: xr.DataArray, y: str, x: str, *others: str) -> np.ndarray:
    """At each draw: y one SD above the mean of x, less y one SD below it."""
    predictors = [x, *others]
    among = spread.sel(measure=predictors, other=predictors).to_numpy()
    with_y = spread.sel(measure=predictors, other=[y]).to_numpy()
    slope = np.linalg.solve(among, with_y)[..., 0, 0]
    return slope * 2 * np.sqrt(among[..., 0, 0])


def links(spread: xr.DataArray, x: str) -> dict[str, np.ndarray]:
    """The proactive effect's link with x, with and without allowing for a liking."""
    return {
        "subtracted": link(spread, "proactive less retroactive", x),
        "held constant": link(spread, "proactive", x, "retroactive", "bias"),
        "unadjusted": link(spread, "proactive", x),
    }


def correlation(spread: xr.DataArray, first: str, second: str) -> np.ndarray:
    pair = spread.sel(measure=[first, second], other=[first, second]).data
    return pair[..., 0, 1] / np.sqrt(pair[..., 0, 0] * pair[..., 1, 1])
