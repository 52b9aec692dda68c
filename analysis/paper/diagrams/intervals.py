"""Estimates with their intervals, as rows of a forest plot or as a band along a predictor."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from scipy.signal import savgol_filter

from oldnew.figures import style

EFFECT_NAMES = {
    "pre-conditioning": "Retroactive effect",
    "conditioning": "Conditioning effect",
    "post-conditioning": "Proactive effect",
}
BAND = style.STUDIES[0]
ROPE_KEY = {"ROPE": Patch(color=style.LIGHT)}


def looks(kinds: Sequence[str]) -> dict[str, dict[str, Any]]:
    """A colour and a marker for each kind of estimate that shares a row."""
    return {
        kind: {"color": colour, "marker": marker, "markersize": 3.6}
        for kind, colour, marker in zip(kinds, style.MODELS, style.MARKERS, strict=False)
    }


def keys(names: Mapping[str, str]) -> dict[str, Line2D]:
    """For a legend: each kind's look under its name."""
    return {names[kind]: Line2D([], [], **look) for kind, look in looks(list(names)).items()}


def draw_rows(ax: Axes, table: pd.DataFrame, rows: Mapping[str, str], kinds: Sequence[str]) -> None:
    """`table` has a `row` and a `kind` beside each estimate, and `rows` their labels from the top."""
    offsets = 0.24 * (np.arange(len(kinds)) - (len(kinds) - 1) / 2)
    for offset, (kind, look) in zip(offsets, looks(kinds).items(), strict=True):
        own = table[table["kind"] == kind]
        y = pd.Index(list(rows)).get_indexer(own["row"]) + offset
        ax.hlines(y, own["lower"], own["upper"], color=look["color"], linewidth=1.1)
        ax.plot(own["mean"], y, linestyle="", **look)
    ax.axvline(0, color=style.GREY, linewidth=0.6, zorder=1)
    ax.set_yticks(range(len(rows)), list(rows.values()))
    ax.set_ylim(len(rows) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    ax.locator_params(axis="x", nbins=5, steps=[1, 2, 5])


def shade_rope(ax: Axes, rope: float) -> None:
    ax.axvspan(-rope, rope, color=style.LIGHT, linewidth=0, zorder=0)


def draw_band(ax: Axes, curve: pd.DataFrame, rope: float) -> None:
    """An effect along `x`, in front of its ROPE."""
    ax.axhspan(-rope, rope, color=style.LIGHT, linewidth=0, zorder=0)
    ax.axhline(0, color=style.GREY, linewidth=0.6, zorder=1)
    # The ends of an HDI jitter from point to point by Monte Carlo error.
    bounds = savgol_filter(curve[["lower", "upper"]].T, 9, 2)
    ax.fill_between(curve["x"], *bounds, color=BAND, alpha=0.2, linewidth=0)
    ax.plot(curve["x"], curve["mean"], color=BAND)


def band_keys() -> dict[str, Any]:
    return {
        "Posterior mean": Line2D([], [], color=BAND),
        "89% HDI, smoothed": Patch(color=BAND, alpha=0.2, linewidth=0),
        **ROPE_KEY,
    }
