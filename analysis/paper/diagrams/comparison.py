"""Differences between models in predicting new participants, and whether the ways of scoring them agree."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from oldnew.figures import style
from oldnew.results.scores import RELIABLE_PARETO_K

METHOD_LABELS = {
    "cells": "Folds, cell by cell",
    "participants": "Folds, whole participants",
    "psis": "PSIS, whole participants",
}


@style.styled
def comparison_figure(differences: pd.DataFrame, scores: Mapping[str, pd.DataFrame]) -> Figure:
    """The `difference_table` and the `participant_scores` of `results.comparison`, by model.

    The differences come first. Each participant's part in them follows, by PSIS and by folds.
    Last come the Pareto k.
    """
    figure = style.new_figure(2.75)
    axes = figure.subplots(1, 3, width_ratios=[1.15, 1, 0.75])
    _differences(axes[0], differences)
    _agreement(axes[1], scores)
    _pareto_k(axes[-1], scores)
    for ax, letter in zip(axes, "abc", strict=True):
        style.panel_letter(ax, letter)
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower left", ncols=3)
    return figure


def _differences(ax: Axes, differences: pd.DataFrame) -> None:
    pairs = differences["first"] + " − " + differences["second"]
    names, methods = list(pairs.unique()), list(differences["method"].unique())
    for position, method in enumerate(methods):
        own = differences[differences["method"] == method]
        y = pairs[own.index].map(names.index) + 0.22 * (position - (len(methods) - 1) / 2)
        look = {
            "cells": ("s", style.GREY, style.GREY),
            "participants": ("o", style.INK, style.INK),
            "psis": ("o", style.INK, "white"),
        }
        marker, colour, fill = look[method]
        ax.hlines(
            y, own["difference"] - 2 * own["se"], own["difference"] + 2 * own["se"], color=colour, linewidth=1
        )
        ax.plot(
            own["difference"],
            y,
            marker,
            color=colour,
            markerfacecolor=fill,
            markersize=4,
            label=METHOD_LABELS[method],
        )
    ax.axvline(0, color=style.GREY, linewidth=0.6, zorder=0)
    ax.set_yticks(range(len(names)), names)
    ax.set(ylim=(len(names) - 0.5, -0.5), xlabel="Difference in ELPD ± 2 SE")


def _agreement(ax: Axes, scores: Mapping[str, pd.DataFrame]) -> None:
    first, *others = scores
    for name in reversed(others):
        gains = scores[first] - scores[name]
        colour = style.colours(scores, style.MODELS)[name]
        ax.plot(
            gains["participants"],
            gains["psis"],
            ".",
            color=colour,
            markersize=4,
            alpha=0.7,
            markeredgewidth=0,
            label=f"{first} − {name}",
        )
    ax.axline((0, 0), slope=1, color=style.GREY, linewidth=0.6, zorder=0)
    limits = np.array([ax.get_xlim(), ax.get_ylim()])
    ax.set(xlim=(limits.min(), limits.max()), ylim=(limits.min(), limits.max()))
    ax.set(xlabel="By folds", ylabel="By PSIS")
    ax.legend(loc="upper left", handletextpad=0, borderaxespad=0, markerscale=1.8, reverse=True)


def _pareto_k(ax: Axes, scores: Mapping[str, pd.DataFrame]) -> None:
    for position, (name, colour) in enumerate(style.colours(scores, style.MODELS).items()):
        k = scores[name]["pareto_k"]
        ax.plot(
            position + np.linspace(-0.3, 0.3, len(k)),
            k,
            ".",
            color=colour,
            markersize=3,
            alpha=0.6,
            markeredgewidth=0,
        )
    ax.axhline(RELIABLE_PARETO_K, color=style.GREY, linewidth=0.8, linestyle="--")
    ax.set_xticks(range(len(scores)), list(scores))
    ax.set(ylabel="Pareto k", ylim=(None, max(1, ax.get_ylim()[1])))
