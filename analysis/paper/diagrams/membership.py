"""Membership of a mixture's subgroups: by study, and against a covariate."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from oldnew.figures import style
from paper.analyses.assignment import CERTAIN

MEMBERSHIP = "Probability of subgroup 1"


@style.styled
def membership_figure(assigned: pd.DataFrame, distances: pd.DataFrame) -> Figure:
    """Each study's distribution of membership, from `assignments`, and any `study_distances`."""
    figure = style.new_figure(
        max(2.9, 1 + 0.2 * len(distances)), width=style.TEXT_WIDTH if len(distances) else 4
    )
    panels = figure.subplots(1, 2 if len(distances) else 1, squeeze=False)[0]
    _draw_distributions(panels[0], assigned)
    if len(distances):
        _draw_distances(panels[1], distances)
        for ax, letter in zip(panels, "ab", strict=True):
            style.panel_letter(ax, letter)
    return figure


@style.styled
def covariate_figure(assigned: pd.DataFrame, covariate: pd.Series, *, label: str) -> Figure:
    """Each participant's membership against a covariate, and the covariate's five numbers by subgroup."""
    figure = style.new_figure(3.0, width=5)
    boxes, points = figure.subplots(2, 1, sharex=True, height_ratios=[1, 3.4])
    people = assigned.assign(value=covariate).dropna(subset="value")
    subgroups = people["subgroup"].cat.categories
    colours, markers = style.colours(subgroups, style.SUBGROUPS), style.colours(subgroups, style.MARKERS)
    for row, subgroup in enumerate(subgroups):
        members, colour = people[people["subgroup"] == subgroup], colours[subgroup]
        points.scatter(
            members["value"], members["probability"], 9, colour, marker=markers[subgroup], alpha=0.75, lw=0
        )
        boxes.boxplot(
            members["value"],
            positions=[row],
            orientation="horizontal",
            whis=(0, 100),
            widths=0.6,
            showcaps=False,
            patch_artist=True,
            boxprops={"facecolor": colour, "linewidth": 0},
            whiskerprops={"color": colour},
            medianprops={"color": "white"},
        )
    boxes.set_yticks(range(len(subgroups)), subgroups.str.capitalize())
    boxes.invert_yaxis()
    boxes.tick_params(length=0)
    boxes.spines[:].set_visible(False)
    points.set(xlabel=label, ylabel=MEMBERSHIP, ylim=(-0.04, 1.04))
    return figure


def _draw_distributions(ax: Axes, assigned: pd.DataFrame) -> None:
    studies = assigned["study"].unique()
    colours, dashes = style.colours(studies, style.STUDIES), style.colours(studies, style.DASHES)
    ax.axvspan(1 - CERTAIN, CERTAIN, color=style.LIGHT, alpha=0.5, lw=0)
    lines, names = [], []
    for study, people in assigned.groupby("study", sort=False):
        steps = np.r_[0, np.sort(people["probability"]), 1]
        shares = np.r_[np.linspace(0, 1, len(people) + 1), 1]
        lines += ax.step(steps, shares, where="post", color=colours[study], linestyle=dashes[study])
        names.append(f"Study {study} (n = {len(people)})")
    ax.set(xlabel=MEMBERSHIP, ylabel="Cumulative share of participants", xlim=(0, 1), ylim=(0, 1.01))
    if len(studies) > 1:
        ax.legend(
            lines, names, loc="lower right", handlelength=2.2, borderaxespad=0.3, bbox_to_anchor=(0.9, 0)
        )


def _draw_distances(ax: Axes, distances: pd.DataFrame) -> None:
    rows, grey = np.arange(len(distances)), "#C8C8C8"
    ax.barh(
        rows,
        distances["shuffled_upper"] - distances["shuffled_lower"],
        0.55,
        distances["shuffled_lower"],
        color=grey,
    )
    ax.hlines(rows, distances["lower"], distances["upper"], color=style.INK)
    ax.plot(distances["mean"], rows, "o", color=style.INK)
    ax.set_yticks(rows, distances["first"] + " and " + distances["second"])
    ax.set(
        xlabel="Kolmogorov–Smirnov distance", ylabel="Studies", xlim=(0, None), ylim=(len(rows) - 0.4, -0.6)
    )
    keys = [Line2D([], [], color=style.INK, marker="o"), Patch(color=grey)]
    ax.legend(
        keys,
        ["Observed", "Shuffled labels"],
        loc="lower right",
        bbox_to_anchor=(1, 1),
        ncols=2,
        borderaxespad=0,
    )
