"""The CS+ advantage in each phase, and any other contrast as draws that can be combined before they are judged."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from oldnew.inference.fit import Fit
from oldnew.reporting.result import Result
from oldnew.results.contrasts import Cells, contrast_row
from oldnew.results.decisions import decide
from oldnew.results.estimates import estimate
from oldnew.results.judging import compared

ESTIMATE = ["mean", "lower", "upper", "pr_rope", "decision"]


def advantage_in(phase: str) -> dict[tuple[str, ...], float]:
    return {(phase, "CS+"): 1, (phase, "CS-"): -1}


def advantages(fit: Result, parameter: str | None = None) -> pd.DataFrame:
    """By phase, over all groups, on the link's scale of memory or of another `parameter`."""
    phases = fit.counts.design.levels("phase")
    tables = [fit.contrast(advantage_in(phase), parameter=parameter).query("group == ''") for phase in phases]
    return pd.concat(tables)[ESTIMATE].set_axis(pd.Index(phases, name="phase"))


def contrast_draws(fit: Fit, cells: Cells, *, per: str | None = None) -> np.ndarray:
    """(chain, draw): a contrast of memory or, with `per`, its change for one unit of that predictor."""
    row = contrast_row(cells, fit.counts.design)[None]
    return compared(fit.structure, fit.parameters(), "memory", row, (per,) if per else ())[..., 0]


def judged(draws: Mapping[str, ArrayLike], rope: float) -> pd.DataFrame:
    """The estimate and the decision for each named (chain, draw) array."""
    table = estimate(np.stack(list(draws.values()), axis=-1), rope=rope).set_axis(list(draws))
    decisions = [decide(row, rope).strength for row in table.to_dict("records")]
    return table.assign(decision=decisions)[[*ESTIMATE, "pr_positive"]]
