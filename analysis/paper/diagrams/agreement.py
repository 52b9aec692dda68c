"""The same SDT quantities under several models, side by side."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from oldnew.figures import style


@style.styled
def agreement_figure(summaries: Mapping[str, pd.DataFrame], rope: float) -> Figure:
    """Sensitivity by cell beside the effects of condition, from each model's table of estimates."""
    figure = style.new_figure(2.9)
    cells, effects = figure.subplots(1, 2, gridspec_kw={"wspace": 0.08})
    effects.axvspan(-rope, rope, color=style.LIGHT, linewidth=0)
    effects.axvline(0, color=style.GREY, linewidth=0.6)
    _forest(cells, summaries, "sensitivity", "{phase}, {condition}")
    _forest(effects, summaries, "condition_effect", "{phase}")
    cells.set_xlabel("Sensitivity d′")
    effects.set_xlabel("Effect of condition on d′")
    style.panel_letter(cells, "a")
    style.panel_letter(effects, "b")
    handles = [Line2D([], [], **_look(position)) for position in range(len(summaries))]
    figure.legend(handles, list(summaries), loc="outside lower center", ncols=len(summaries))
    return figure


def _forest(ax: Axes, summaries: Mapping[str, pd.DataFrame], quantity: str, label: str) -> None:
    tables = [
        summary[summary["quantity"] == quantity].set_index(["phase", "condition"])
        for summary in summaries.values()
    ]
    order = tables[0].index
    for position, table in enumerate(tables):
        rows, look = table.loc[order], _look(position)
        y = np.arange(len(order)) + 0.05 * len(order) * (position - (len(tables) - 1) / 2)
        ax.hlines(y, rows["lower"], rows["upper"], color=look["color"], linewidth=1.3)
        ax.plot(rows["mean"], y, linestyle="", **look)
    names = [style.label(label.format(phase=phase, condition=condition)) for phase, condition in order]
    ax.set_yticks(range(len(order)), names)
    ax.set_ylim(len(order) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)


def _look(position: int) -> dict:
    return {"color": style.MODELS[position], "marker": style.MARKERS[position], "markersize": 3.8}
