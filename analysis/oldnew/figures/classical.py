"""Every participant's raw rates, and reported statistics against recomputed ones."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D

from oldnew.figures import style


@style.styled
def rates_figure(cells: pd.DataFrame, participants: pd.DataFrame, *, groups: Sequence[str] = ()) -> Figure:
    """A heat map of `cell_rates`, above hits against false alarms from `participant_rates`.

    Participants are split by study and group (in the order of `groups`), and sorted by corrected recognition.
    """
    ranked = participants.sort_values("corrected", kind="stable")
    samples = {
        _sample_name(study, group): sample
        for study in participants["study"].unique()
        for group in groups or participants["group"].unique()
        if len(sample := ranked[(ranked["study"] == study) & (ranked["group"] == group)])
    }
    colours = style.colours(
        samples, style.STUDIES if participants["study"].nunique() > 1 else style.SUBGROUPS
    )

    n_cells, n_rows = len(cells) // len(participants), math.ceil(len(samples) / 4)
    heights = [1.0 + 0.19 * n_cells, 0.5 + 1.5 * n_rows]
    figure = style.new_figure(sum(heights))
    top, bottom = figure.subfigures(2, 1, height_ratios=heights)
    _heat_map(top, cells, samples)

    axes = bottom.subplots(n_rows, min(len(samples), 4), sharex=True, sharey=True, squeeze=False)
    for ax, (name, sample) in zip(axes.flat, samples.items(), strict=False):
        _identity(ax, -0.03, 1.03)
        ax.scatter(sample["false_alarm_rate"], sample["hit_rate"], s=9, color=colours[name], alpha=0.75, lw=0)
        ax.set(
            title=textwrap.fill(name, 22), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1], xlabel="False-alarm rate"
        )
    for ax in axes.flat[len(samples) :]:
        ax.set_axis_off()
    for ax in axes[:, 0]:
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


def _heat_map(panel: SubFigure, cells: pd.DataFrame, samples: dict[str, pd.DataFrame]) -> None:
    keys = ["status", "condition", "phase"]
    order = pd.MultiIndex.from_frame(cells[keys].drop_duplicates())
    rates = cells.pivot(index=keys, columns="participant", values="rate").reindex(order)
    widths = [len(sample) for sample in samples.values()]
    axes = panel.subplots(1, len(samples), sharey=True, squeeze=False, width_ratios=widths)[0]
    new_blocks = np.flatnonzero(~order.droplevel("phase").duplicated())[1:]
    for ax, (name, sample) in zip(axes, samples.items(), strict=True):
        image = ax.pcolormesh(rates[sample.index].to_numpy(float), vmin=0, vmax=1, rasterized=True)
        ax.hlines(new_blocks, 0, len(sample), color="white", lw=1.5)
        ax.set(title=textwrap.fill(name, max(9, 56 // len(samples))), xticks=[], xlabel=f"n = {len(sample)}")
        ax.tick_params(left=False)
        ax.spines[:].set_visible(False)
    axes[0].set_yticks(np.arange(len(order)) + 0.5, [_cell_name(*cell) for cell in order])
    axes[0].invert_yaxis()
    panel.colorbar(image, ax=axes, aspect=14, pad=0.015, ticks=[0, 0.5, 1], label="Rate of “old”")


def _identity(ax: Axes, lowest: float, highest: float) -> None:
    ax.axline((lowest, lowest), slope=1, color=style.GREY, linestyle="--", linewidth=0.7)
    ax.set(xlim=(lowest, highest), ylim=(lowest, highest), aspect="equal")


def _sample_name(study: str, group: str) -> str:
    return (
        ", ".join(filter(None, [f"Study {study}" if study.isdigit() else study, group])) or "All participants"
    )


def _cell_name(status: str, condition: str, phase: str) -> str:
    return textwrap.fill(style.cell_label(status, phase, condition), 34)
