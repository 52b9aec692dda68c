"""Every parameter in every cell and group, with the participants beside the estimates."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from oldnew.figures import style
from oldnew.figures.cells import Arrangement, axis_title, draw_estimates, draw_people, varied_within
from oldnew.models.family import Parameter

CELL_WIDTH = 0.3  # inches


@style.styled
def parameters_figure(
    summary: pd.DataFrame, parameters: Sequence[Parameter], *, people: pd.DataFrame | None = None
) -> Figure:
    """A panel for each of these parameters, such as a family's, from a fit's `summary()` and `by_participant()`."""
    by_group = summary[summary["group"] != ""] if (summary["group"] != "").any() else summary
    shown = {
        each: rows for each in parameters if len(rows := by_group[by_group["quantity"] == each.quantity])
    }
    needed = 0.7 + max(1.2, CELL_WIDTH * max(map(len, shown.values())))
    n_rows, n_columns = style.grid_shape(len(shown), max(1, int(style.TEXT_WIDTH / needed)))
    width = min(style.TEXT_WIDTH, 1.5 * needed * n_columns)
    figure = style.new_figure(0.3 + 2.3 * n_rows, width=width)
    axes, inches = style.panels(figure, len(shown), n_columns), width / n_columns - 0.7
    keys: dict[str, Line2D] = {}
    for ax, (parameter, rows) in zip(axes, shown.items(), strict=True):
        arrangement = Arrangement.of(rows[["group", *varied_within(rows)]])
        draw_estimates(ax, rows, arrangement.x(rows), arrangement)
        if people is not None:
            theirs = people[people["quantity"] == parameter.quantity]
            draw_people(ax, theirs, arrangement.x(theirs), arrangement, inches)
        arrangement.label_axis(ax, inches)
        ax.set_ylabel(axis_title(parameter, list(summary["quantity"].unique())))
        keys |= arrangement.keys() if arrangement.needs_legend else {}
    if keys:
        style.legend_below(figure, keys)
    return figure
