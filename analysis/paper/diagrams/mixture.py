"""The memory profiles of two subgroups with their shares, and how far the mixture's predictions miss."""

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from scipy.stats import gaussian_kde

from oldnew.figures import style
from oldnew.figures.recognition import RECOGNITION_HEIGHT, draw_recognition
from oldnew.models.family import Parameter
from oldnew.present.notation import sentence_case, with_interval
from oldnew.results.estimates import SHARE_ROPE

SHARES_HEIGHT = 1.25  # inches
INSIDE: dict = {"marker": "o", "markersize": 2.6, "color": style.INK, "linestyle": ""}
OUTSIDE: dict = INSIDE | {"marker": "x", "markersize": 4, "markeredgewidth": 1.1}


@style.styled
def profiles_figure(summary: pd.DataFrame, shares: xr.DataArray, scale: Parameter) -> Figure:
    """Each subgroup's cells and effects from the summary, above the draws of the subgroups' `shares`."""
    heights = [RECOGNITION_HEIGHT + 0.3, SHARES_HEIGHT]
    figure = style.new_figure(sum(heights))
    above, below = figure.subfigures(2, height_ratios=heights, hspace=0.02)
    draw_recognition(above, summary, scale)
    _draw_shares(below.subplots(), shares, summary[summary["quantity"] == "share"])
    style.panel_letter(above, "a")
    style.panel_letter(below, "b")
    return figure


@style.styled
def misfit_figure(checks: pd.DataFrame) -> Figure:
    """Rows of `predictive_check` less their predicted means, in a panel for each `subgroup` and `label`.

    On the scale of the rates themselves, the intervals are too narrow to see.
    """
    subgroups, labels = checks["subgroup"].unique(), checks["label"].unique()
    cells = checks[["phase", "condition"]].replace("", "new").apply(tuple, axis=1)
    row, names = pd.factorize(cells)
    checks = checks.assign(
        row=row, colour=checks["condition"].map(style.colours(checks["condition"].unique()))
    )
    checks[["observed", "lower", "upper"]] = checks[["observed", "lower", "upper"]].sub(
        checks["mean"], axis=0
    )
    figure = style.new_figure(0.7 + 1.55 * len(subgroups))
    axes = figure.subplots(len(subgroups), len(labels), sharex=True, sharey=True, squeeze=False)
    for subgroup, line in zip(subgroups, axes, strict=True):
        for label, ax in zip(labels, line, strict=True):
            _draw_misfit(ax, checks[(checks["subgroup"] == subgroup) & (checks["label"] == label)])
            ax.set_title(f"{sentence_case(subgroup)},\n{label or 'all studies'}", fontsize=7.5)
    axes[0, 0].set_yticks(range(len(names)), [style.label(f"{cs}, {phase}") for phase, cs in names])
    axes[0, 0].set_ylim(len(names) - 0.4, -0.6)
    axes[0, 0].xaxis.set_major_formatter(style.short_ticks(bounded=True))
    axes[-1, len(labels) // 2].set_xlabel("Mean rate of “old” answers, less the predicted mean")
    keys = {
        "Predicted (89%)": Patch(color=style.GREY, alpha=0.4, linewidth=0),
        "Observed, inside": Line2D([], [], **INSIDE),
        "Observed, outside": Line2D([], [], **OUTSIDE),
    }
    style.legend_below(figure, keys)
    return figure


def _draw_misfit(ax: Axes, rows: pd.DataFrame) -> None:
    ax.axvline(0, color=style.GREY, linewidth=0.5)
    ax.hlines(rows["row"], rows["lower"], rows["upper"], colors=list(rows["colour"]), alpha=0.4, linewidth=7)
    for outside, look in ((False, INSIDE), (True, OUTSIDE)):
        own = rows[rows["outside"] == outside]
        ax.plot(own["observed"], own["row"], **look)
    ax.tick_params(labelsize=7)
    ax.tick_params(axis="y", length=0)


def _draw_shares(ax: Axes, shares: xr.DataArray, estimates: pd.DataFrame) -> None:
    grid = np.linspace(0, 1, 201)
    ax.axvspan(*SHARE_ROPE, color=style.LIGHT, lw=0)
    ax.text(
        sum(SHARE_ROPE) / 2, 0.92, "ROPE", transform=ax.get_xaxis_transform(), ha="center", va="top", size=7
    )
    for index, row in enumerate(estimates.to_dict("records")):
        kernel, colour = gaussian_kde(shares.isel(subgroup=index).to_numpy().ravel()), style.SUBGROUPS[index]
        # Reflected at both ends, where a share cannot spill over.
        density = kernel(grid) + kernel(-grid) + kernel(2 - grid)
        name = f"{sentence_case(row['group'])}: {with_interval(row, bounded=True)}"
        ax.fill_between(grid, density, color=colour, alpha=0.2, lw=0)
        ax.plot(grid, density, color=colour, linestyle=style.DASHES[index], label=name)
    ax.set(xlim=(0, 1), ylim=(0, None), yticks=[], xlabel="Share of the population")
    ax.set_ylabel("\n\nPosterior\ndensity")
    ax.xaxis.set_major_formatter(style.short_ticks(bounded=True))
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), handlelength=2.2)
