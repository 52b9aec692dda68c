"""Correlations estimated from simulated data, beside the observed ones."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from oldnew.figures import style


@style.styled
def liking_figure(simulated: pd.DataFrame, observed: pd.DataFrame) -> Figure:
    """A row for each `model` and a panel for each `pair`: the `correlation` in each `scenario`'s replicates."""
    models, pairs, scenarios = (list(simulated[name].unique()) for name in ("model", "pair", "scenario"))
    figure = style.new_figure(0.9 + 1.15 * len(models))
    figure.get_layout_engine().set(hspace=0.1)  # type: ignore[union-attr, call-arg]
    grid = figure.subplots(len(models), len(pairs), sharex=True, sharey=True, squeeze=False)
    for (model, pair), rows in simulated.groupby(["model", "pair"]):
        ax = grid[models.index(model), pairs.index(pair)]
        real = observed[(observed["model"] == model) & (observed["pair"] == pair)].iloc[0]
        spread = np.interp(rows["replicate"], [0, rows["replicate"].max()], [-0.2, 0.2])
        ax.axvline(0, color=style.GREY, lw=0.7, linestyle=":")
        ax.axvline(real["mean"], color=style.MODELS[2], lw=0.7)
        ax.hlines(0, real["lower"], real["upper"], color=style.MODELS[2])
        ax.plot(real["mean"], 0, "D", color=style.MODELS[2], markersize=4)
        y = 1 + rows["scenario"].map(scenarios.index) + spread
        ax.plot(rows["correlation"], y, "o", color=style.INK, markersize=2.8, alpha=0.75, markeredgewidth=0)
        ax.spines["left"].set_visible(False)
        ax.tick_params(axis="y", length=0)
    for ax, pair in zip(grid[0], pairs, strict=True):
        ax.set_title(pair.capitalize().replace(" with ", " with\n"), fontsize=8)
    for ax, letter, model in zip(grid[:, 0], "abcdefgh", models, strict=False):
        ax.set_yticks(range(len(scenarios) + 1), ["The data", *scenarios])
        heading = {
            "xycoords": ("figure fraction", ax.transAxes),
            "textcoords": "offset points",
            "fontweight": "bold",
        }
        ax.annotate(letter, (0, 1), (3, -4), fontsize=11, **heading).set_in_layout(False)
        ax.annotate(model, (0, 1), (17, -4), fontsize=8.5, **heading).set_in_layout(False)
    grid[0, 0].set_ylim(len(scenarios) + 0.6, -0.6)
    grid[0, 0].xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 4, 5, 10]))
    grid[0, 0].xaxis.set_major_formatter(style.short_ticks(bounded=True))
    grid[-1, len(pairs) // 2].set_xlabel("Estimated correlation of the two condition effects")
    return figure
