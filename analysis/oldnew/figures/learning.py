"""Expectancy over the learning trials, and the learning rates fitted to it."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from oldnew.figures import style


@style.styled
def learning_figure(
    trajectories: pd.DataFrame, check: pd.DataFrame, rates: pd.Series, *, conditions: Sequence[str]
) -> Figure:
    """Observed against predicted expectancy, by trial and by bin, and the distribution of the rates.

    `conditions` are the design's, which fixes their colours.
    """
    figure = style.new_figure(2.7)
    by_trial, by_bin, spread = figure.subplots(1, 3, width_ratios=[2.2, 1.15, 1.3])
    levels = list(dict.fromkeys([*conditions, *trajectories["condition"]]))
    colours, markers = style.colours(levels), style.colours(levels, style.MARKERS)
    shown = [level for level in levels if (trajectories["condition"] == level).any()]

    for condition in shown:
        colour = colours[condition]
        points = {"color": colour, "marker": markers[condition], "linestyle": "none"}
        trials = trajectories[trajectories["condition"] == condition]
        by_trial.fill_between(
            trials["position"], trials["lower"], trials["upper"], color=colour, alpha=0.2, lw=0
        )
        by_trial.plot(trials["position"], trials["predicted"], color=colour)
        by_trial.plot(trials["position"], trials["observed"], markersize=2.6, **points)

        bins = check[check["condition"] == condition]
        x = bins["bin"]
        by_bin.bar(x, bins["upper"] - bins["lower"], 0.6, bins["lower"], color=colour, alpha=0.2, lw=0)
        by_bin.hlines(bins["predicted"], x - 0.3, x + 0.3, color=colour)
        by_bin.plot(x, bins["observed"], markersize=3.2, **points)

    by_trial.set(xlabel="Trial of the condition", ylabel="Share who expect the outcome", ylim=(-0.02, 1.02))
    by_trial.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    spans = check.groupby("bin").agg({"first": "min", "last": "max"})
    by_bin.set_xticks(spans.index, [f"{first}–{last}" for first, last in spans.to_numpy()])
    by_bin.set(xlabel="Bin of trials", ylim=by_trial.get_ylim())
    spread.hist(rates.dropna(), bins="auto", color=style.GREY, edgecolor="white")
    spread.set(xlabel="Learning rate", ylabel="Participants", xlim=(0, None))
    spread.yaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))

    keys = {
        level or "All trials": Line2D([], [], color=colours[level], marker=markers[level], markersize=3.5)
        for level in shown
    }
    keys["Observed"] = Line2D([], [], color=style.INK, marker="o", markersize=3, lw=0)
    style.legend_below(figure, keys | {"Predicted": Line2D([], [], color=style.INK)})
    for ax, letter in zip((by_trial, by_bin, spread), "abc", strict=True):
        style.panel_letter(ax, letter)
    return figure
