"""The book in one figure: the paper's effects beside ours, and the evidence on two groups."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from oldnew.figures import style
from paper.diagrams.subgroups import draw_simulations

PHASES = {"pre": "Before", "cond": "During", "post": "After"}
SAMPLES = {"2ht": "Everyone", "mixture.group1": "Profile 1", "mixture.group2": "Profile 2"}


@style.styled
def headline_figure(
    card: pd.DataFrame, simulated: pd.DataFrame, gain: float, *, rope: float, with_paper: bool
) -> Figure:
    """`card` is the scorecard; `simulated` and `gain` are the mixture's gains in simulations and in the data."""
    figure = style.new_figure(2.9)
    left, right = figure.subplots(1, 2, width_ratios=(1.5, 1))
    _effects(left, card, rope, with_paper)
    draw_simulations(right, simulated, "gain", gain)
    right.set_xlabel("Gain in prediction from\nassuming two groups (ELPD)")
    style.panel_letter(left, "a")
    style.panel_letter(right, "b")
    return figure


def _effects(ax: Axes, card: pd.DataFrame, rope: float, with_paper: bool) -> None:
    ids = [f"{sample}.{phase}.effect" for sample in SAMPLES for phase in PHASES]
    rows, places = card.loc[ids], np.arange(len(ids)) + np.arange(len(ids)) // len(PHASES) * 0.7
    ax.axvspan(np.exp(-rope), np.exp(rope), color=style.LIGHT, linewidth=0)
    ax.axvline(1, color=style.GREY, linewidth=0.6)
    looks = {"published": ("The paper", -0.17, style.GREY, "white")} if with_paper else {}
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
