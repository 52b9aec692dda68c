"""From draws to estimates: means, 89% intervals, ROPE shares and Monte Carlo errors."""

from typing import Any

import arviz as az
import numpy as np
import pandas as pd
import xarray as xr
from scipy import stats

INTERVAL = 0.89
TAILS = ((1 - INTERVAL) / 2, (1 + INTERVAL) / 2)
PREDICTION = 0.95
DRAW = ("chain", "draw")
CORRELATION_ROPE = (-0.1, 0.1)
SHARE_ROPE = (0.0, 0.2)
LOCATIONS = ["mean", "lower", "upper", "q_lower", "q_upper"]
COLUMNS = [*LOCATIONS, "sd", "pr_rope", "mcse", "ess", "r_hat"]


def estimate(
    draws: xr.DataArray, *, rope: float | tuple[float, float] | None = None, odds_ratio: bool = False
) -> pd.DataFrame:
    """One row for each element of `draws`, with its labels as the first columns.

    `lower` and `upper` bound the highest-density interval, and `q_lower` and `q_upper` the equal-tailed one.

    Parameters
    ----------
    rope
        The region of practical equivalence, or its half-width around zero, on the scale of the draws.
    odds_ratio
        Report exp of the mean and of the bounds. `sd` and `mcse` follow by the delta method.

    Examples
    --------
    >>> draws = xr.DataArray(np.random.default_rng(1).normal(2, 1, (4, 5000)), dims=("chain", "draw"))
    >>> estimate(draws)[["mean", "lower", "upper"]].round(1).to_numpy().tolist()
    [[2.0, 0.4, 3.6]]
    """
    labelled = [name for name in draws.dims if name not in DRAW]
    values = draws.transpose(*labelled, *DRAW).to_numpy().reshape(-1, *(draws.sizes[name] for name in DRAW))
    bounds = rope if isinstance(rope, tuple) or rope is None else (-rope, rope)
    table = pd.DataFrame([_estimate(chains, bounds) for chains in values], columns=COLUMNS)
    if odds_ratio:
        table = as_odds_ratios(table)
    if not labelled:
        return table
    labels = pd.MultiIndex.from_product([draws[name].to_numpy() for name in labelled], names=labelled)
    return table.set_index(labels).reset_index()


def as_odds_ratios(table: pd.DataFrame) -> pd.DataFrame:
    """Rows of `estimate` in log-odds, as its `odds_ratio` gives them."""
    table = table.assign(**{name: np.exp(table[name]) for name in LOCATIONS if name in table})
    return table.assign(sd=table["sd"] * table["mean"], mcse=table["mcse"] * table["mean"])


def prediction_margin(sd: Any, n: Any) -> Any:
    """Half the width of the interval that predicts one more value, from the SD of `n` normal ones."""
    return stats.t.ppf((1 + PREDICTION) / 2, n - 1) * sd * np.sqrt(1 + 1 / n)


def mean_and_hdi(draws: xr.DataArray) -> dict[str, xr.DataArray]:
    """Only the `mean`, `lower` and `upper` of `estimate`, which is far quicker for many elements."""
    bounds = az.hdi(draws.to_dataset(name="draws"), INTERVAL)["draws"]
    return {
        "mean": draws.mean(DRAW),
        "lower": bounds.isel(hdi=0, drop=True),
        "upper": bounds.isel(hdi=1, drop=True),
    }


def _estimate(chains: np.ndarray, rope: tuple[float, float] | None) -> list[float]:
    draws = chains.ravel()
    location = [
        draws.mean(),
        *az.hdi(draws, INTERVAL),
        *np.quantile(draws, TAILS),
    ]
    in_rope = np.nan if rope is None else ((rope[0] <= draws) & (draws <= rope[1])).mean()
    varies = np.ptp(draws) > 1e-12
    sampling = [az.mcse(chains).item(), az.ess(chains), az.rhat(chains)] if varies else [0, np.nan, np.nan]
    return [*location, draws.std(), in_rope, *sampling]
