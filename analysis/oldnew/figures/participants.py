"""Each participant's estimate and interval, in rising order."""

import math
import textwrap
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from oldnew.figures import style
from oldnew.present.notation import number

COLUMNS = 3


@style.styled
def participants_figure(panels: Mapping[str, pd.DataFrame], *, groups: Sequence[str] = ()) -> Figure:
    """A panel for each title, from the rows of `participant_estimates` for one quantity."""
    n_rows = math.ceil(len(panels) / COLUMNS)
    n_columns = math.ceil(len(panels) / n_rows)
    figure = style.new_figure(0.3 + 1.9 * n_rows)
    axes = figure.subplots(n_rows, n_columns, squeeze=False).ravel()
    colours = style.colours(groups, style.SUBGROUPS) if groups else {"": style.INK}
    for ax, (title, rows) in zip(axes, panels.items(), strict=False):
        rows, rank = rows.sort_values("mean"), np.arange(len(rows))
        colour, width = rows["group"].map(colours).tolist(), min(1.0, 60 / len(rows))
        if (rows["quantity"] == "condition_effect").all():
            ax.axhline(0, color=style.GREY, linewidth=0.6)
        ax.vlines(rank, rows["lower"], rows["upper"], colors=colour, linewidth=width, alpha=0.45)
        ax.scatter(rank, rows["mean"], s=1 + 4 * width, c=colour, linewidths=0, zorder=3)
        ax.set_title(textwrap.fill(style.label(title), 30, max_lines=3, placeholder="…"), fontsize=8)
        ax.set(xticks=[], xlabel=f"Reliability {number(rows['reliability'].mean(), bounded=True)}")
    for ax in axes[len(panels) :]:
        ax.set_axis_off()
    if groups:
        keys = [Line2D([], [], color=colour, marker="o", markersize=3) for colour in colours.values()]
        figure.legend(keys, list(groups), loc="outside lower center", ncols=min(len(groups), 4))
    return figure
