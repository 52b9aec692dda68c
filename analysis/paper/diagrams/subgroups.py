"""The paper's subgroups beside those that its analysis finds in one population."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from oldnew.figures import style

PANELS = {
    "share": "Share of subgroup 1",
    "proactive_1": "Proactive odds ratio,\nsubgroup 1",
    "proactive_2": "Proactive odds ratio,\nsubgroup 2",
}
DOTS = style.STUDIES[0]


@style.styled
def criteria_figure(simulated: pd.DataFrame, observed: pd.Series) -> Figure:
    """Both are what `analyses.subgroups.criteria` gives: a row for each simulated data set, and the data's."""
    figure = style.new_figure(1.9)
    axes = figure.subplots(1, len(PANELS), sharey=True)
    axes[2].sharex(axes[1])
    for ax, letter, (column, title) in zip(axes, "abc", PANELS.items(), strict=True):
        heights = np.linspace(0, 1, len(simulated))
        sns.scatterplot(x=simulated[column].to_numpy(), y=heights, color=DOTS, s=14, linewidth=0, ax=ax)
        ax.axvline(observed[column], color=style.INK)
        ax.set(xlabel=title, yticks=[], ylim=(-0.15, 1.15))
        ax.spines["left"].set_visible(False)
        style.panel_letter(ax, letter)
    axes[0].set_xlim(0, 1)
    keys = {
        "Simulated from one population": Line2D([], [], color=DOTS, marker="o", markersize=3.5, linestyle=""),
        "The data": Line2D([], [], color=style.INK),
    }
    style.legend_below(figure, keys)
    return figure
