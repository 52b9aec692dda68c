"""The rank plots of simulation-based calibration."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from oldnew.figures import style
from paper.analyses.ranks import Uniformity

HIGHLIGHT = style.MODELS[2]


@style.styled
def rank_figure(test: Uniformity, *, highlight: str) -> Figure:
    """A panel for each `model` of the test, with each quantity's curve within the band. One `family` stands out."""
    models = test.excess.index.unique("model")
    rows, columns = style.grid_shape(len(models), 4)
    figure = style.new_figure(0.7 + 1.6 * rows)
    ranks = np.array([0, *test.band.index])
    lower, upper = (np.array([0, *test.band[edge]]) for edge in ("lower", "upper"))
    for model, ax in zip(models, style.panels(figure, len(models), columns, sharey=True), strict=True):
        excess = test.excess.xs(model, level="model")
        curves = np.pad(excess.to_numpy(), [(0, 0), (1, 0)])
        marked = excess.index.get_level_values("family") == highlight
        ax.fill_between(ranks, lower, upper, color=style.LIGHT, lw=0)
        ax.plot(ranks, curves[~marked].T, color=style.INK, lw=0.4, alpha=0.35)
        ax.plot(ranks, curves[marked].T, color=HIGHLIGHT, lw=1.5)
        ax.set(xlim=(0, 1), xlabel="Rank of the truth")
        ax.set_title(model.replace(", ", ",\n"), fontsize=8)
        ax.set_xticks([0, 0.5, 1], ["0", ".5", "1"])
    figure.supylabel("Share at or below the rank, less its expected value")
    keys = {
        "One parameter": Line2D([], [], color=style.GREY, lw=0.6),
        highlight.capitalize(): Line2D([], [], color=HIGHLIGHT),
        "95% band for all curves at once": Patch(color=style.LIGHT),
    }
    style.legend_below(figure, keys)
    return figure
