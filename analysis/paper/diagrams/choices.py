"""The main estimates under each setting."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from oldnew.figures import style
from oldnew.models.family import LOG_ODDS
from oldnew.results.estimates import CORRELATION_ROPE

TITLES = {
    "retroactive": "Retroactive effect",
    "conditioning": "Conditioning effect",
    "proactive": "Proactive effect",
    "correlation": "Conditioning with\nproactive effect",
}
REFERENCE = style.MODELS[1]


@style.styled
def choices_figure(estimates: pd.DataFrame) -> Figure:
    """Tables of `main_estimates` under an index `setting`, of which the first is the reference."""
    settings = list(estimates.index.unique("setting"))
    figure = style.new_figure(1.25 + 0.24 * len(settings))
    axes = figure.subplots(1, len(TITLES), sharey=True, gridspec_kw={"wspace": 0.06})
    for ax, (quantity, title) in zip(axes, TITLES.items(), strict=True):
        rows, bounded = estimates.xs(quantity, level="quantity"), quantity == "correlation"
        ax.use_sticky_edges = False
        low, high = CORRELATION_ROPE if bounded else np.exp([-LOG_ODDS.rope, LOG_ODDS.rope])
        ax.axvspan(low, high, color=style.LIGHT, lw=0)
        ax.axvline(0 if bounded else 1, color=style.GREY, lw=0.6)
        ax.axvline(rows["mean"].iloc[0], color=REFERENCE, lw=0.9, linestyle="--")
        ax.hlines(range(len(rows)), rows["lower"], rows["upper"], color=style.INK, lw=1.1)
        ax.plot(rows["mean"], range(len(rows)), "o", color=style.INK, markersize=3.4)
        ax.set(title=title, xlabel="Correlation" if bounded else "Odds ratio")
        ax.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        ax.xaxis.set_major_formatter(style.short_ticks(bounded=bounded))
        ax.spines["left"].set_visible(False)
        ax.tick_params(axis="y", length=0)
    axes[0].set_yticks(range(len(settings)), settings)
    axes[0].set_ylim(len(settings) - 0.4, -0.6)
    keys = {settings[0]: Line2D([], [], color=REFERENCE, linestyle="--"), "ROPE": Patch(color=style.LIGHT)}
    style.legend_below(figure, keys)
    return figure
