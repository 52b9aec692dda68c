"""The book in one figure: the paper's effects beside ours, and the evidence on two groups."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from oldnew.figures import style
from oldnew.figures.subgroups import BARS

PHASES = {"pre": "Before", "cond": "During", "post": "After"}
SAMPLES = {"2ht": "Everyone", "mixture.group1": "Profile 1", "mixture.group2": "Profile 2"}
ACCOUNTS = (("One population", style.STUDIES[0], "-"), ("Two groups", style.INK, "--"))


@style.styled
def headline_figure(card: pd.DataFrame, histograms: pd.DataFrame, *, rope: float, with_paper: bool) -> Figure:
    """`card` is the scorecard. `histograms` has one population and then, if they were fitted, the paper's groups."""
    figure = style.new_figure(2.7)
    left, right = figure.subplots(1, 2, width_ratios=(1.15, 1))
    _effects(left, card, rope, with_paper)
    _participants(right, histograms)
    style.panel_letter(left, "a")
    style.panel_letter(right, "b")
    return figure


def _participants(ax: Axes, histograms: pd.DataFrame) -> None:
    populations = [bins for _, bins in histograms.groupby("population", sort=False)]
    bins = populations[0]
    middles = (bins["left"] + bins["right"]) / 2
    ax.bar(middles, bins["observed"], bins["right"] - bins["left"], color=BARS, edgecolor="white")
    for predicted, (label, colour, dashes) in zip(populations, ACCOUNTS, strict=False):
        ax.plot(middles, predicted["mean"], dashes, color=colour, label=label)
    ax.set(xlabel="Estimated memory profile\n(0 is the average)", ylabel="Participants")
    ax.set_ylim(0, 1.3 * histograms[["observed", "mean"]].max(axis=None))
    ax.legend(loc="upper right")


def _effects(ax: Axes, card: pd.DataFrame, rope: float, with_paper: bool) -> None:
    ids = [f"{sample}.{phase}.effect" for sample in SAMPLES for phase in PHASES]
    rows, places = card.loc[ids], np.arange(len(ids)) + np.arange(len(ids)) // len(PHASES) * 0.7
    ax.axvspan(np.exp(-rope), np.exp(rope), color=style.LIGHT, linewidth=0)
    ax.axvline(1, color=style.GREY, linewidth=0.6)
    looks = {"published": ("The preprint", -0.17, style.GREY, "white")} if with_paper else {}
    for column, (label, offset, colour, face) in (
        looks | {"recomputed": ("This book", 0.17, style.INK, style.INK)}
    ).items():
        ax.hlines(
            places + offset, rows[f"{column}_lower"], rows[f"{column}_upper"], color=colour, linewidth=0.9
        )
        ax.plot(
            rows[column],
            places + offset,
            "o",
            color=colour,
            markerfacecolor=face,
            markersize=3.5,
            label=label,
        )
    ax.set(
        xscale="log", xlabel="Odds of recognition,\nthreat over safe category", ylim=(places[-1] + 0.7, -0.7)
    )
    style.log_ticks(
        ax.xaxis,
        [tick for tick in (0.3, 0.5, 0.7, 1, 1.5, 2, 3) if ax.get_xlim()[0] < tick < ax.get_xlim()[1]],
    )
    ax.set_yticks(places, list(PHASES.values()) * len(SAMPLES))
    samples = ax.secondary_yaxis(-0.2)
    samples.set_yticks(
        places[1 :: len(PHASES)], list(SAMPLES.values()), rotation=90, va="center", fontweight="bold"
    )
    samples.tick_params(length=0)
    samples.spines["left"].set_visible(False)
    ax.legend(loc="lower right")
