"""The participants along one direction, against what each of several populations predicts."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from oldnew.figures import style
from oldnew.results.decisions import USUAL

SUBGROUPS_HEIGHT = 2.7  # inches, for one row of populations
MOST_COLUMNS = 3
BARS, PREDICTED = "#CFCFCF", style.STUDIES[0]


@style.styled
def subgroups_figure(
    histograms: pd.DataFrame, positions: np.ndarray | None = None, *, interval: float | None = None
) -> Figure:
    """`draw_subgroups` on its own."""
    n_rows, n_columns = style.grid_shape(histograms["population"].nunique(), MOST_COLUMNS)
    figure = style.new_figure(SUBGROUPS_HEIGHT * n_rows, width=style.TEXT_WIDTH if n_columns > 1 else 4.6)
    draw_subgroups(figure, histograms, positions, interval=interval)
    return figure


@style.styled
def draw_subgroups(
    panel: Figure | SubFigure,
    histograms: pd.DataFrame,
    positions: np.ndarray | None = None,
    *,
    interval: float | None = None,
) -> None:
    """Axes for each population of `results.subgroups.histograms`, which had this `interval`.

    `positions`, the `mean` of the sample's along that direction, are shown as a rug.
    """
    populations = histograms.groupby("population", sort=False)
    n_columns = style.grid_shape(populations.ngroups, MOST_COLUMNS)[1]
    axes = style.panels(panel, populations.ngroups, n_columns, sharex=True, sharey=True)
    inches = panel.bbox.width / panel.dpi / n_columns
    top = 1.05 * histograms[["observed", "upper"]].max(axis=None)
    for ax, (name, bins) in zip(axes, populations, strict=True):
        middles = (bins["left"] + bins["right"]) / 2
        ax.bar(middles, bins["observed"], bins["right"] - bins["left"], color=BARS, edgecolor="white")
        ax.fill_between(middles, bins["lower"], bins["upper"], color=PREDICTED, alpha=0.22, linewidth=0)
        ax.plot(middles, bins["mean"], color=PREDICTED)
        if positions is not None:
            ax.vlines(positions, -0.05 * top, -0.015 * top, color=style.INK, linewidth=0.4, alpha=0.5)
        ax.set(title=style.fitted(name, 0.8 * inches), ylim=(0 if positions is None else -0.06 * top, top))
        ax.set_xlabel(style.fitted(f"Position along {bins['along'].iloc[0]} (SDs)", inches - 0.5, 3))
        ax.yaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5]))
    for ax in axes[::n_columns]:
        ax.set_ylabel("Participants")
    band = f"{100 * USUAL.changed(interval).interval:g}% of predictions"
    keys = {"Observed": Patch(color=BARS), "Predicted": Line2D([], [], color=PREDICTED)}
    style.legend_below(panel, keys | {band: Patch(color=PREDICTED, alpha=0.22, linewidth=0)})
