"""The memory profiles of a mixture's subgroups, with their shares and the verdict on whether they exist."""

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from oldnew.models.scales import Scale
from scipy.stats import gaussian_kde

from oldnew.figures import style
from oldnew.figures.recognition import RECOGNITION_HEIGHT, draw_recognition
from oldnew.present.notation import interval, number
from oldnew.results.estimates import SHARE_ROPE

INSET_HEIGHT = 1.3  # inches
MOST_CELLS_IN_A_ROW = 12


@style.styled
def profiles_figure(summary: pd.DataFrame, shares: xr.DataArray, scale: Scale, *, verdict: str) -> Figure:
    """Each subgroup's cells and effects from `summarise`, above the posterior of the subgroups' shares.

    Parameters
    ----------
    shares
        The fit's `posterior["share"]`.
    verdict
        That of the subgroup test. It is printed in the figure, so that a copy cannot lose it.
    """
    rows = summary[summary["quantity"] == "share"]
    groups = rows["group"].tolist()
    cells = (summary["quantity"] == scale.memory).sum() / len(groups)
    across = 2 if 2 * cells <= MOST_CELLS_IN_A_ROW else 1
    lines = [groups[start : start + across] for start in range(0, len(groups), across)]
    heights = [RECOGNITION_HEIGHT] * len(lines) + [INSET_HEIGHT]
    figure = style.new_figure(sum(heights))
    *panels, inset = figure.subfigures(len(heights), height_ratios=heights, hspace=0.05)
    axes = [
        draw_recognition(panel, summary, scale, groups=line)
        for panel, line in zip(panels, lines, strict=True)
    ]
    for same_quantity in np.hstack(axes):
        style.same_ylim(same_quantity)
    colours = style.colours(groups, style.SUBGROUPS)

    density, key = inset.subplots(1, 2, width_ratios=[1.1, 1])
    _draw_shares(density, shares, list(colours.values()))
    names = [
        f"{row['group'].capitalize()}: {number(row['mean'], bounded=True)} "
        + interval(row["lower"], row["upper"], bounded=True)
        for row in rows.to_dict("records")
    ]
    key.set_axis_off()
    legend = key.legend(
        density.get_lines(),
        names,
        loc="upper left",
        ncols=1 + (len(names) > 3),
        borderaxespad=0,
        handlelength=2.2,
    )
    legend.set_in_layout(False)
    key.text(
        0.015, 0, f"Verdict of the subgroup test:\n{verdict}", fontweight="bold", va="center", in_layout=False
    )
    style.panel_letter(panels[0], "a")
    style.panel_letter(inset, "b")
    return figure


def _draw_shares(ax: Axes, shares: xr.DataArray, colours: list[str]) -> None:
    grid = np.linspace(0, 1, 201)
    ax.axvspan(*SHARE_ROPE, color=style.LIGHT, lw=0)
    ax.text(
        sum(SHARE_ROPE) / 2, 0.92, "ROPE", transform=ax.get_xaxis_transform(), ha="center", va="top", size=7
    )
    dashes = style.colours(range(len(colours)), style.DASHES)
    for index, colour in enumerate(colours):
        kernel = gaussian_kde(shares.isel(subgroup=index).to_numpy().ravel())
        # Reflected at both ends, where a share cannot spill over.
        density = kernel(grid) + kernel(-grid) + kernel(2 - grid)
        ax.fill_between(grid, density, color=colour, alpha=0.2, lw=0)
        ax.plot(grid, density, color=colour, linestyle=dashes[index])
    ax.set(
        xlim=(0, 1),
        ylim=(0, None),
        yticks=[],
        xlabel="Share of the population",
        ylabel="\n\nPosterior\ndensity",
    )
