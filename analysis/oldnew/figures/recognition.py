"""Memory in each phase and condition, above the effects of condition and their ROPE."""

import math
import textwrap
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from oldnew.figures import style
from oldnew.models.scales import Scale
from oldnew.present.notation import interval, number, probability

RECOGNITION_HEIGHT = 3.3  # inches, for one row of groups
RATIO_TICKS = np.array([0.01, 0.03, 0.1, 0.2, 0.33, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10, 30, 100])


@style.styled
def recognition_figure(summary: pd.DataFrame, scale: Scale, *, groups: Sequence[str] | None = None) -> Figure:
    """`draw_recognition` on its own, for the table of `results.summary.summarise`."""
    groups = _groups(summary, scale) if groups is None else groups
    slots = len(summary[(summary["quantity"] == scale.memory) & (summary["group"] == groups[0])]) / 2
    n_columns = max(1, min(len(groups), int(6 // max(slots, 2))))
    rows = [groups[start : start + n_columns] for start in range(0, len(groups), n_columns)]
    width = min(style.TEXT_WIDTH, 1.2 + 1.2 * n_columns * max(slots, 2))
    figure = style.new_figure(RECOGNITION_HEIGHT * len(rows), width=width)
    panels = figure.subfigures(len(rows), squeeze=False).ravel()
    axes = np.hstack(
        [draw_recognition(panel, summary, scale, groups=row) for panel, row in zip(panels, rows, strict=True)]
    )
    for same_quantity in axes:
        style.same_ylim(same_quantity)
    return figure


@style.styled
def draw_recognition(
    panel: Figure | SubFigure, summary: pd.DataFrame, scale: Scale, *, groups: Sequence[str] | None = None
) -> np.ndarray:
    """Draw one column for each group: by default the fixed groups or subgroups, or else everyone.

    Returns the axes, with the cells in the first row and the effects, if there are any, in the second.
    """
    groups = _groups(summary, scale) if groups is None else groups
    shown = summary[summary["group"].isin(groups)]
    cells = shown[shown["quantity"] == scale.memory]
    effects = shown[shown["quantity"] == ("odds_ratio" if scale.log_odds else "condition_effect")]
    phases, conditions = list(cells["phase"].unique()), list(cells["condition"].unique())
    heights = [1.15, 1] if len(effects) else [1]
    axes = panel.subplots(
        len(heights), len(groups), sharex=True, sharey="row", squeeze=False, height_ratios=heights
    )
    for column, group in zip(axes.T, groups, strict=True):
        _intervals(column[0], cells[cells["group"] == group], phases, conditions, spread=0.13)
        column[0].set_title(
            style.label(group[:1].upper() + group[1:] if group.startswith("subgroup") else group)
        )
        if len(effects):
            _effects(column[1], effects[effects["group"] == group], phases, conditions, scale)
        names = [textwrap.fill(style.label(phase), 13) for phase in phases]
        column[-1].set_xticks(range(len(phases)), names)
        column[-1].set_xlim(-0.5, len(phases) - 0.5)
    axes[0, 0].set_ylabel("Recognition probability" if scale.log_odds else "Sensitivity d′")
    axes[0, 0].margins(y=0.16)
    if len(effects):
        _effect_axis(axes[1, 0], effects, scale, reference=conditions[0])
        handles = [Line2D([], [], **_look(condition, conditions)) for condition in conditions]
        axes[0, -1].legend(
            handles,
            map(style.label, conditions),
            ncols=min(len(conditions), 4),
            loc="upper right",
            borderaxespad=0,
            borderpad=0,
        )
    panel.align_ylabels(axes[:, 0])
    return axes


def _groups(summary: pd.DataFrame, scale: Scale) -> list[str]:
    groups = summary.loc[summary["quantity"] == scale.memory, "group"].unique()
    return [group for group in groups if group] or [""]


def _look(condition: str, conditions: list[str]) -> dict:
    colour, marker = (
        style.colours(conditions, palette)[condition] for palette in (style.CONDITIONS, style.MARKERS)
    )
    return {"color": colour, "marker": marker, "markersize": 4.5 if marker == "o" else 4}


def _intervals(
    ax: Axes, rows: pd.DataFrame, phases: list[str], conditions: list[str], *, spread: float
) -> pd.Series:
    """Draw each row at its phase, with the conditions side by side, and return where they stand."""
    if len(conditions) > 2:
        # So many points fill a phase's width, and no gap shows where it ends.
        borders = np.arange(1, len(phases)) - 0.5
        ax.vlines(borders, 0, 0.88, transform=ax.get_xaxis_transform(), color=style.GREY, linewidth=0.3)
    present = list(rows["condition"].unique())
    offsets = np.linspace(-1, 1, len(present)) * min(spread * (len(present) - 1), 0.5 - 0.5 / len(present))
    x = rows["phase"].map(phases.index) + rows["condition"].map(dict(zip(present, offsets, strict=True)))
    for condition, own in rows.groupby("condition"):
        look = _look(str(condition), conditions)
        ax.vlines(x[own.index], own["lower"], own["upper"], color=look["color"], linewidth=1.3)
        ax.plot(x[own.index], own["mean"], linestyle="", **look)
    return x


def _effects(ax: Axes, rows: pd.DataFrame, phases: list[str], conditions: list[str], scale: Scale) -> None:
    low, null, high = np.exp([-scale.rope, 0, scale.rope]) if scale.log_odds else (-scale.rope, 0, scale.rope)
    ax.axhspan(low, high, color=style.LIGHT, linewidth=0)
    ax.axhline(null, color=style.GREY, linewidth=0.6)
    x = _intervals(ax, rows, phases, conditions, spread=0.25)
    room = ax.get_position().width * ax.figure.bbox.width / ax.figure.dpi / len(rows)  # inches
    for at, row in zip(x, rows.to_dict("records"), strict=True):
        share = probability(row["pr_rope"])
        if room > 0.72:
            text = f"{number(row['mean'])}\n{interval(row['lower'], row['upper'])}\nPr(ROPE) {share}"
        else:
            text = f"{number(row['mean'])}\n({share})"
        if room > 0.25:
            ax.text(at, 1, text, transform=ax.get_xaxis_transform(), ha="center", va="top", fontsize=6.5)


def _effect_axis(ax: Axes, effects: pd.DataFrame, scale: Scale, *, reference: str) -> None:
    bounds = effects[["lower", "upper"]].to_numpy()
    bounds = np.log(bounds) if scale.log_odds else bounds
    low, high = min(bounds.min(), -scale.rope), max(bounds.max(), scale.rope)
    # The top of the panel is kept for the numbers.
    limits = low - 0.08 * (high - low), high + 0.62 * (high - low)
    name = textwrap.shorten(style.label(reference), 18, placeholder="…")
    if scale.log_odds:
        ax.set_yscale("log")
        ticks = RATIO_TICKS[
            (np.log(RATIO_TICKS) > limits[0]) & (np.log(RATIO_TICKS) < high + 0.15 * (high - low))
        ]
        step = math.ceil(len(ticks) / 5)
        style.log_ticks(ax.yaxis, ticks[list(ticks).index(1) % step :: step].tolist())
        ax.set(ylim=np.exp(limits), ylabel=f"Odds ratio\nagainst {name}")
    else:
        ticks = np.array(MaxNLocator(4, steps=[1, 2, 5]).tick_values(low, high))
        ax.set(yticks=ticks[ticks < high + 0.15 * (high - low)], ylabel=f"Difference in d′\nfrom {name}")
        ax.set_ylim(limits)
