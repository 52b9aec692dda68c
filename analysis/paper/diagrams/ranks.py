"""The rank plots of simulation-based calibration."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from oldnew.figures import style
from paper.analyses.ranks import Uniformity

HIGHLIGHT = style.MODELS[2]


@style.styled
def rank_figure(test: Uniformity, histograms: pd.DataFrame, *, highlight: str, bins: int = 10) -> Figure:
    """A column for each model: its pooled ranks, and below them each quantity's curve within the band.

    The rows of `histograms` and of the test are indexed by `model` and `family`. One family is highlighted.
    """
    models = histograms.index.unique("model")
    figure = style.new_figure(3.9)
    axes = figure.subplots(2, len(models), sharex=True, sharey="row", height_ratios=[1, 2], squeeze=False)
    ranks = np.array([0, *test.band.index])
    lower, upper = (np.array([0, *test.band[edge]]) for edge in ("lower", "upper"))
    for model, (above, below) in zip(models, axes.T, strict=True):
        pooled = histograms.xs(model, level="model").sum().to_numpy().reshape(bins, -1).sum(axis=1)
        centres = (np.arange(bins) + 0.5) / bins
        above.bar(centres, pooled / pooled.sum(), 0.9 / bins, color="#B5B5B5", lw=0)
        above.axhline(1 / bins, color=style.INK, lw=0.7)
        above.set_title(model.replace(", ", "\n"))

        excess = test.excess.xs(model, level="model")
        curves = np.pad(excess.to_numpy(), [(0, 0), (1, 0)])
        marked = excess.index.get_level_values("family") == highlight
        below.fill_between(ranks, lower, upper, color=style.LIGHT, lw=0)
        below.plot(ranks, curves[~marked].T, color=style.INK, lw=0.4, alpha=0.45)
        below.plot(ranks, curves[marked].T, color=HIGHLIGHT, lw=1.5)
        below.set(xlim=(0, 1), xlabel="Rank of the truth")
        below.set_xticks([0, 0.5, 1], ["0", ".5", "1"])
    axes[0, 0].set_ylabel("Share of ranks")
    axes[1, 0].set_ylabel("Share at or below the rank,\nless its expected value")
    for ax, letter in zip(axes[:, 0], "ab", strict=True):
        ax.annotate(
            letter, (0, 1), (-46, 4), "axes fraction", "offset points", fontsize=11, fontweight="bold"
        )
    keys = [
        Line2D([], [], color=style.GREY, lw=0.6),
        Line2D([], [], color=HIGHLIGHT),
        Patch(color=style.LIGHT),
    ]
    names = ["One parameter", highlight.capitalize(), "95% band for all curves at once"]
    figure.legend(keys, names, loc="outside lower center", ncols=3)
    return figure
