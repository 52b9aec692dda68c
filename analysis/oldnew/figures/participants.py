"""Each participant's estimate and interval, in rising order."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from oldnew.figures import style
from oldnew.models.structure import Structure
from oldnew.present.notation import number
from oldnew.present.wording import curly, quantity_in
from oldnew.results.rows import simple_effects

COLUMNS, MOST_PANELS = 3, 9


@style.styled
def participants_figure(estimates: pd.DataFrame, structure: Structure) -> Figure:
    """From a fit's `by_participant()`: a panel for each parameter overall, and for the first effects.

    A parameter that has no overall value is shown in its first two cells.
    """
    panels, groups = _panels(estimates, structure), structure.design.groups
    n_rows, n_columns = style.grid_shape(len(panels), COLUMNS)
    figure = style.new_figure(0.3 + 1.95 * n_rows, width=style.TEXT_WIDTH if n_columns > 1 else 4)
    axes, inches = style.panels(figure, len(panels), n_columns), figure.get_figwidth() / n_columns - 0.4
    colours = style.colours(groups, style.SUBGROUPS) or {"": style.INK}
    for ax, (title, measure, is_effect, rows) in zip(axes, panels, strict=True):
        rows, rank = rows.sort_values("mean"), np.arange(len(rows))
        colour, width = rows["group"].map(colours).tolist(), min(1.0, 60 / len(rows))
        if is_effect:
            ax.axhline(0, color=style.GREY, linewidth=0.6)
        many = len(rows) > 500
        ax.vlines(
            rank, rows["lower"], rows["upper"], colors=colour, linewidth=width, alpha=0.45, rasterized=many
        )
        ax.scatter(rank, rows["mean"], s=1 + 4 * width, c=colour, linewidths=0, zorder=3, rasterized=many)
        reliability = number(rows["reliability"].mean(), bounded=True)
        ax.set_title(style.cell_label(title, inches, 2), fontsize=8)
        ax.set(xticks=[], xlabel=f"Participants, in order\nReliability {reliability}", ylabel=measure)
    if groups:
        keys = {
            name: Line2D([], [], color=colour, marker="o", markersize=3) for name, colour in colours.items()
        }
        style.legend_below(figure, keys)
    return figure


def _panels(estimates: pd.DataFrame, structure: Structure) -> list[tuple[list[str], str, bool, pd.DataFrame]]:
    """Each one's title, the title of its axis, whether it is an effect, and its rows."""
    within, model, panels = [factor.name for factor in structure.design.within], structure.model, []
    by_quantity = dict(iter(estimates.dropna(subset="reliability").groupby("quantity", sort=False)))

    def cells(quantity: str) -> list[tuple[dict[str, str], pd.DataFrame]]:
        parts = (
            by_quantity[quantity].groupby(["quantity", *within], sort=False)
            if quantity in by_quantity
            else []
        )
        return [(dict(zip(within, labels[1:], strict=True)), rows) for labels, rows in parts]

    for parameter in model.family.parameters:
        overall = f"overall_{parameter.quantity}"
        quantity = overall if overall in by_quantity and within else parameter.quantity
        measure = "Probability" if parameter.link.probability else "Estimate"
        measure += f"\nhigher: {curly(parameter.higher)}" * bool(parameter.higher)
        panels += [
            ([quantity_in(model, quantity), *at.values()], measure, False, rows)
            for at, rows in cells(quantity)[:2]
        ]
    for effect in simple_effects(structure):
        on = "" if effect.parameter.name == "memory" else f"{effect.parameter.name}: "
        for at, rows in cells(effect.quantity):
            contrast = f"{on}{at.pop(effect.factor)} vs {structure.design.levels(effect.factor)[0]}"
            panels.append(([contrast, *at.values()], f"Effect ({effect.parameter.link.unit})", True, rows))
    return panels[:MOST_PANELS]
