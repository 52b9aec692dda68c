"""From draws to estimates: means, intervals, ROPE shares and Monte Carlo errors."""

import numpy as np
import pandas as pd
import xarray as xr

from oldnew.inference.diagnostics import in_batches
from oldnew.inference.labelling import DRAW
from oldnew.inference.mixing import bulk_and_r_hat, error_of_mean

INTERVAL = 0.89
CORRELATION_ROPE = (-0.1, 0.1)
SHARE_ROPE = (0.0, 0.2)
LOCATIONS = ["mean", "lower", "upper", "q_lower", "q_upper"]
Rope = float | tuple[float, float] | None


def tails(interval: float = INTERVAL) -> tuple[float, float]:
    return (1 - interval) / 2, (1 + interval) / 2


def bounds(rope: float | tuple[float, float]) -> tuple[float, float]:
    return rope if isinstance(rope, tuple) else (-rope, rope)


def estimate(
    draws: xr.DataArray | np.ndarray,
    *,
    rope: Rope = None,
    interval: float = INTERVAL,
    odds_ratio: bool = False,
) -> pd.DataFrame:
    """One row for each element of `draws`, with any labels as the first columns. A plain array is (chain, draw, ...).

    `lower` and `upper` bound the highest-density interval, and `q_lower` and `q_upper` the equal-tailed one.

    Parameters
    ----------
    rope
        The region of practical equivalence, or its half-width around zero, on the scale of the draws.
    odds_ratio
        Report exp of the mean and of the bounds. `sd` and `mcse` follow by the delta method.

    Examples
    --------
    >>> draws = np.random.default_rng(1).normal(2, 1, (4, 5000))
    >>> estimate(draws)[["mean", "lower", "upper"]].round(1).to_numpy().tolist()
    [[2.0, 0.4, 3.6]]
    """
    labels = None
    if isinstance(draws, xr.DataArray):
        if names := [name for name in draws.dims if name not in DRAW]:
            labels = pd.MultiIndex.from_product([draws[name].to_numpy() for name in names], names=names)
        draws = draws.transpose(*DRAW, ...).to_numpy()
    chains = np.ascontiguousarray(np.moveaxis(draws.reshape(*draws.shape[:2], -1), -1, 0), float)
    flat = chains.reshape(len(chains), draws.shape[0] * draws.shape[1])
    varies, sampling = np.ptp(flat, axis=1) > 1e-12, np.tile([[0], [np.nan], [np.nan]], len(flat))
    sampling[:, varies] = in_batches(_sampling_errors, chains[varies], 3)
    locations = flat.mean(axis=1), *hdi(flat, interval), *np.quantile(flat, tails(interval), axis=1)
    columns = dict(zip(LOCATIONS, locations, strict=True))
    columns |= {"sd": flat.std(axis=1), "pr_positive": (flat > 0).mean(axis=1), "pr_rope": np.nan}
    if rope is not None:
        low, high = bounds(rope)
        columns["pr_rope"] = ((low <= flat) & (flat <= high)).mean(axis=1)
    table = pd.DataFrame(columns | dict(zip(("mcse", "ess", "r_hat"), sampling, strict=True)), labels)
    return (as_odds_ratios(table) if odds_ratio else table).reset_index(drop=labels is None)


def _sampling_errors(draws: np.ndarray) -> tuple[np.ndarray, ...]:
    return error_of_mean(draws), *bulk_and_r_hat(draws)


def hdi(draws: np.ndarray, interval: float = INTERVAL) -> tuple[np.ndarray, np.ndarray]:
    """The narrowest interval that holds that share of the draws along the last axis."""
    ordered, inside = np.sort(draws, axis=-1), int(interval * draws.shape[-1])
    start = (ordered[..., inside:] - ordered[..., : draws.shape[-1] - inside]).argmin(axis=-1)[..., None]
    ends = np.take_along_axis(ordered, start + np.array([0, inside]), axis=-1)
    return ends[..., 0], ends[..., 1]


def as_odds_ratios(table: pd.DataFrame) -> pd.DataFrame:
    """Rows of `estimate` in log-odds, as its `odds_ratio` gives them."""
    table = table.assign(**{name: np.exp(table[name]) for name in LOCATIONS if name in table})
    return table.assign(sd=table["sd"] * table["mean"], mcse=table["mcse"] * table["mean"])


def mean_and_hdi(draws: np.ndarray, interval: float = INTERVAL) -> dict[str, np.ndarray]:
    """Only the `mean`, `lower` and `upper` of (chain, draw, ...), which is far quicker for many elements."""
    flat = np.ascontiguousarray(draws.reshape(draws.shape[0] * draws.shape[1], -1).T)
    lower, upper = hdi(flat, interval)
    return {"mean": flat.mean(axis=1, dtype=float), "lower": lower, "upper": upper}
