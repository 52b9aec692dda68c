"""How a planned study's chances grow with its size."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from oldnew.figures import style
from oldnew.results.power import FOUND, INDIVIDUALS, RIGHT, SETTLED

TITLES = {
    FOUND: "Interval excludes zero,\nnot on the wrong side",
    SETTLED: "Interval on the true side\nof the ROPE",
    INDIVIDUALS: "Correlation of individuals'\nestimates with the truth",
    RIGHT: "Subgroup test is right",
}


@style.styled
def power_figure(table: pd.DataFrame, measures: Sequence[str] = tuple(TITLES)) -> Figure:
    """A panel a measure, a colour a quantity and a line style a number of trials, with one Monte Carlo error."""
    measures = [measure for measure in measures if (table["measure"] == measure).any()] or ["converged"]
    shown = table[table["measure"].isin(measures)].fillna({"quantity": ""})
    quantities = [name for name in shown["quantity"].unique() if name]
    colours, markers = style.colours(quantities, style.STUDIES), style.colours(quantities, style.MARKERS)
    lines = style.colours(sorted(shown["trials"].unique()), style.DASHES)
    figure = style.new_figure(2.8 + 0.08 * len(quantities))
    axes = figure.subplots(1, len(measures), sharey=True, squeeze=False)[0]
    for ax, measure in zip(axes, measures, strict=True):
        panel = shown[shown["measure"] == measure]
        for (quantity, trials), curve in panel.groupby(["quantity", "trials"], sort=False):
            ax.errorbar(
                curve["participants"],
                curve["value"],
                curve["mcse"],
                color=colours.get(quantity, style.INK),
                marker=markers.get(quantity, "o"),
                linestyle=lines[trials],
                markersize=3,
                elinewidth=0.6,
            )
        ax.set(xscale="log", xlabel="Participants", title=TITLES.get(measure, measure))
        ax.set_ylim(min(shown["value"].min(), 0) - 0.03, 1.03)
        ax.margins(x=0.1)
        ax.grid(axis="y")
        style.log_ticks(ax.xaxis, sorted(panel["participants"].unique()))
    axes[0].set_ylabel("Share of studies, or correlation" if INDIVIDUALS in measures else "Share of studies")
    keys = {name: Line2D([], [], color=colours[name], marker=markers[name]) for name in quantities}
    keys |= {
        f"{trials} trials a cell": Line2D([], [], color=style.GREY, linestyle=line)
        for trials, line in lines.items()
    }
    style.legend_below(figure, keys, handlelength=2.4)
    return figure
