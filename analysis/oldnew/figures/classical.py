"""Every participant's raw rates, and reported statistics against recomputed ones."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D

from oldnew.data.counts import Counts
from oldnew.figures import style
from oldnew.results.classical import cell_rates, participant_rates

MOST_COLUMNS = 4
ROW_HEIGHT, MOST_NAMED_ROWS = 0.17, 32  # inches, and rows of the heat map


@style.styled
def rates_figure(counts: Counts) -> Figure:
    """A heat map of every participant's rates and, but for a tree, their hits against their false alarms.

    Participants are split by study and group, and sorted by corrected recognition or a tree's first category.
    """
    cells, is_tree = cell_rates(counts), counts.design.kind == "categories"
    rates = cells["rate"].to_numpy().reshape(len(counts), -1)
    people = (
        counts.participants[["study"]].assign(group=counts.group) if is_tree else participant_rates(counts)
    )
    people = people.reset_index(drop=True).iloc[
        np.argsort(rates[:, 0] if is_tree else people["corrected"].to_numpy(), kind="stable")
    ]
    samples = {
        _sample_name(study, group): sample
        for study in counts.studies
        for group in counts.design.groups or [""]
        if len(sample := people[(people["study"] == study) & (people["group"] == group)])
    }
    within = [factor.name for factor in reversed(counts.design.within)]
    labels = cells[: rates.shape[1]][["status", "answer", *within]]
    # A tree is named only where the answer alone would not say which is meant.
    if not is_tree or not labels.iloc[:, 1:].duplicated().any():
        labels = labels.drop(columns="status" if is_tree else "answer")
    n_rows, n_columns = style.grid_shape(len(samples), MOST_COLUMNS)
    heights = [
        0.9 + ROW_HEIGHT * np.clip(len(labels), 3, MOST_NAMED_ROWS),
        *[0.5 + 1.5 * n_rows] * (not is_tree),
    ]
    figure = style.new_figure(sum(heights))
    top, *below = figure.subfigures(len(heights), 1, height_ratios=heights, squeeze=False).flat
    _heat_map(top, rates, labels, samples, "Rate" if is_tree else "Rate of “old”")
    for bottom in below:
        colours = style.colours(samples, style.STUDIES if len(counts.studies) > 1 else style.SUBGROUPS)
        axes = style.panels(bottom, len(samples), n_columns, sharex=True, sharey=True)
        for ax, (name, sample) in zip(axes, samples.items(), strict=True):
            _identity(ax, -0.03, 1.03)
            ax.scatter(
                sample["false_alarm_rate"], sample["hit_rate"], s=9, color=colours[name], alpha=0.75, lw=0
            )
            ax.set(
                title=style.fitted(name, 1.3),
                xticks=[0, 0.5, 1],
                yticks=[0, 0.5, 1],
                xlabel="False-alarm rate",
            )
        for ax in axes[::n_columns]:
            ax.set_ylabel("Hit rate")
        style.panel_letter(top, "a")
        style.panel_letter(bottom, "b")
    return figure


@style.styled
def agreement_figure(comparison: pd.DataFrame) -> Figure:
    """`recomputed` against `published` values: a panel for each `statistic`, a marker for each `study`."""
    figure = style.new_figure(2.7)
    studies = comparison["study"].unique()
    colours, markers = style.colours(studies, style.STUDIES), style.colours(studies, style.MARKERS)
    looks: dict[str, dict[str, Any]] = {
        study: {"color": colours[study], "marker": markers[study], "fillstyle": "none", "linestyle": "none"}
        for study in studies
    }
    panels = comparison.groupby("statistic", sort=False)
    axes = figure.subplots(1, panels.ngroups, squeeze=False)[0]
    for ax, (statistic, rows), letter in zip(axes, panels, "abcdefgh", strict=False):
        values = rows[["published", "recomputed"]].to_numpy()
        margin = 0.08 * (np.nanmax(values) - np.nanmin(values)) or 1
        _identity(ax, np.nanmin(values) - margin, np.nanmax(values) + margin)
        for study, points in rows.groupby("study"):
            ax.plot(points["published"], points["recomputed"], markersize=5, **looks[study])
        ax.set(title=statistic, xlabel="Reported")
        ax.locator_params(nbins=5)
        style.panel_letter(ax, letter)
    axes[0].set_ylabel("Recomputed")
    keys = [Line2D([], [], **look) for look in looks.values()]
    figure.legend(
        keys, [_sample_name(study, "") for study in studies], loc="outside lower center", ncols=len(keys)
    )
    return figure


def _heat_map(
    panel: SubFigure, rates: np.ndarray, labels: pd.DataFrame, samples: dict[str, pd.DataFrame], measure: str
) -> None:
    """`rates` are (participant, row of `labels`), and each sample is indexed by position."""
    widths = np.array([len(sample) for sample in samples.values()])
    axes = panel.subplots(1, len(samples), sharey=True, squeeze=False, width_ratios=list(widths))[0]
    for ax, (name, sample) in zip(axes, samples.items(), strict=True):
        image = ax.pcolormesh(rates[sample.index].T, vmin=0, vmax=1, rasterized=True)
        ax.hlines(
            range(1, len(labels)), 0, len(sample), color="white", lw=0.6 * (len(labels) <= MOST_NAMED_ROWS)
        )
        ax.set_title(style.fitted(name, 3.4 * len(sample) / widths.sum(), 3), fontsize=8)
        ax.set(
            xticks=[], xlabel=f"{len(sample):,} participants" if len(samples) < 4 else f"n = {len(sample):,}"
        )
        ax.tick_params(left=False)
        ax.spines[:].set_visible(False)
    shown = np.arange(0, len(labels), math.ceil(len(labels) / MOST_NAMED_ROWS))
    axes[0].set_yticks(shown + 0.5, [style.cell_label(row, 2) for row in labels.to_numpy()[shown]])
    axes[0].invert_yaxis()
    panel.colorbar(image, ax=axes, aspect=14, pad=0.015, ticks=[0, 0.5, 1], label=measure)


def _identity(ax: Axes, lowest: float, highest: float) -> None:
    ax.axline((lowest, lowest), slope=1, color=style.GREY, linestyle="--", linewidth=0.7)
    ax.set(xlim=(lowest, highest), ylim=(lowest, highest), aspect="equal")


def _sample_name(study: str, group: str) -> str:
    return (
        ", ".join(filter(None, [f"Study {study}" if study.isdigit() else study, group])) or "All participants"
    )
