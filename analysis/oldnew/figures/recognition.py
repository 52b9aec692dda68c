"""Memory in each cell, above the effects of the factor that the colours stand for, and their ROPE."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import MaxNLocator

from oldnew.figures import style
from oldnew.figures.cells import (
    Arrangement,
    axis_title,
    draw_estimates,
    draw_people,
    group_title,
    varied_within,
)
from oldnew.models.family import LOG_ODDS, Parameter
from oldnew.present.notation import interval, number, probability
from oldnew.results.rows import effect_name

RECOGNITION_HEIGHT = 3.6  # inches, for one row of groups with their effects
RATIO_TICKS = np.array([0.001, 0.01, 0.03, 0.1, 0.2, 0.33, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10, 30, 100, 1000])
MOST_CELLS_ACROSS = 12


@style.styled
def recognition_figure(
    summary: pd.DataFrame,
    scale: Parameter,
    *,
    groups: Sequence[str] | None = None,
    people: pd.DataFrame | None = None,
    rope: float | None = None,
) -> Figure:
    """`draw_recognition` on its own, in as many rows as the groups need."""
    groups = _groups(summary, scale) if groups is None else groups
    cells = _rows(summary, scale.quantity, groups)
    room = max(len(cells) // len(groups), 4)
    n_rows, n_columns = style.grid_shape(len(groups), max(1, MOST_CELLS_ACROSS // room))
    has_effects = len(_effects(summary, scale, groups, Arrangement.of(cells[varied_within(cells)]))) > 0
    height = RECOGNITION_HEIGHT if has_effects else 0.72 * RECOGNITION_HEIGHT
    figure = style.new_figure(height * n_rows, width=min(style.TEXT_WIDTH, 1.2 + 0.6 * n_columns * room))
    axes = [
        draw_recognition(
            panel, summary, scale, groups=groups[start : start + n_columns], people=people, rope=rope
        )
        for panel, start in zip(
            figure.subfigures(n_rows, squeeze=False).flat, range(0, len(groups), n_columns), strict=True
        )
    ]
    for same_quantity in np.hstack(axes):
        style.same_ylim(same_quantity)
    return figure


@style.styled
def draw_recognition(
    panel: Figure | SubFigure,
    summary: pd.DataFrame,
    scale: Parameter,
    *,
    groups: Sequence[str] | None = None,
    people: pd.DataFrame | None = None,
    rope: float | None = None,
) -> np.ndarray:
    """Draw one column for each group: by default the fixed groups or subgroups, or else everyone.

    Parameters
    ----------
    summary, scale
        A fit's summary, and the parameter to show, such as its `model.scale`.
    people
        The fit's `by_participant()`, to show beside the estimates. For subgroups, put each one's in its `group`.
    rope
        The half-width with which the summary was made, if that is not the parameter's own.

    Returns
    -------
    ndarray
        The axes: the cells in the first row and, where the summary has one for each slot, the effects in the second.
    """
    groups, rope = _groups(summary, scale) if groups is None else groups, rope or scale.rope
    cells = _rows(summary, scale.quantity, groups)
    arrangement = Arrangement.of(cells[varied_within(cells)])
    effects = _effects(summary, scale, groups, arrangement)
    people = summary[:0] if people is None else people
    their_effects = _effects(people, scale, people["group"].unique(), arrangement)
    heights = [1.15, 1] if len(effects) else [1]
    axes = panel.subplots(
        len(heights), len(groups), sharex=True, sharey="row", squeeze=False, height_ratios=heights
    )
    inches = (panel.bbox.width / panel.dpi - 0.7) / len(groups)
    for column, group in zip(axes.T, groups, strict=True):
        own = cells[cells["group"] == group]
        theirs = _members(people[people["quantity"] == scale.quantity], group)
        draw_estimates(column[0], own, arrangement.x(own), arrangement)
        draw_people(column[0], theirs, arrangement.x(theirs), arrangement, inches)
        column[0].set_title(group_title(group, inches))
        if len(effects):
            own, theirs = effects[effects["group"] == group], _members(their_effects, group)
            _draw_effects(
                column[1], own, theirs, arrangement, _shown(scale, np.array([-rope, 0, rope])), inches
            )
        arrangement.label_axis(column[-1], inches)
    axes[0, 0].set_ylabel(axis_title(scale, list(summary["quantity"].unique()), 1.6))
    if len(effects):
        drawn = [
            effects["lower"],
            effects["upper"],
            *(_members(their_effects, group)["mean"] for group in groups),
        ]
        _effect_axis(axes[1, 0], np.concatenate(drawn), scale, rope, reference=arrangement.levels[0])
    if arrangement.needs_legend:
        style.legend_below(panel, arrangement.keys())
    panel.align_ylabels(axes[:, 0])
    return axes


def _groups(summary: pd.DataFrame, scale: Parameter) -> list[str]:
    groups = summary.loc[summary["quantity"] == scale.quantity, "group"].unique()
    return [group for group in groups if group] or [""]


def _rows(table: pd.DataFrame, quantity: str, groups: Sequence[str]) -> pd.DataFrame:
    return table[(table["quantity"] == quantity) & table["group"].isin(groups)]


def _members(people: pd.DataFrame, group: str) -> pd.DataFrame:
    return people[people["group"] == group] if group else people


def _shown(scale: Parameter, effects: np.ndarray) -> np.ndarray:
    return np.exp(effects) if scale.link == LOG_ODDS else effects


def _effects(
    table: pd.DataFrame, scale: Parameter, groups: Sequence[str], arrangement: Arrangement
) -> pd.DataFrame:
    """As they are drawn. An effect that is averaged over the slots has no place in any of them."""
    rows = _rows(table, effect_name(arrangement.factor, scale), groups)
    rows = rows[(rows[arrangement.others] != "").all(axis=1)]
    return rows.assign(
        **{name: _shown(scale, rows[name].to_numpy(float)) for name in ("mean", "lower", "upper")}
    )


def _draw_effects(
    ax: Axes,
    rows: pd.DataFrame,
    people: pd.DataFrame,
    arrangement: Arrangement,
    rope: np.ndarray,
    inches: float,
) -> None:
    ax.axhspan(rope[0], rope[2], color=style.LIGHT, linewidth=0)
    ax.axhline(rope[1], color=style.GREY, linewidth=0.6)
    # The reference has no effect, so the others move up, unless the axis names them.
    shift = arrangement.step / 2 * arrangement.needs_legend
    x = arrangement.x(rows) - shift
    draw_estimates(ax, rows, x, arrangement)
    draw_people(ax, people, arrangement.x(people) - shift, arrangement, inches)
    room = inches / len(arrangement.slots) * (1 if len(arrangement.levels) == 2 else arrangement.step)
    for at, row in zip(x, rows.to_dict("records"), strict=True):
        mean, share = number(row["mean"]), probability(row["pr_rope"])
        text = (
            f"{mean}\n{interval(row['lower'], row['upper'])}\nPr(ROPE) {share}"
            if room > 0.72
            else f"{mean}\n({share})"
        )
        if room > 0.28:
            ax.text(at, 1, text, transform=ax.get_xaxis_transform(), ha="center", va="top", fontsize=6.5)


def _effect_axis(ax: Axes, drawn: np.ndarray, scale: Parameter, rope: float, *, reference: str) -> None:
    values = np.log(drawn) if scale.link == LOG_ODDS else drawn
    low, high = min(values.min(), -rope), max(values.max(), rope)
    # The top of the panel is kept for the numbers.
    limits = np.array([low - 0.08 * (high - low), high + 0.62 * (high - low)])
    highest_tick = high + 0.15 * (high - low)
    name = style.fitted(reference, 0.9, 1)
    if scale.link == LOG_ODDS:
        ax.set_yscale("log")
        ticks = RATIO_TICKS[(np.log(RATIO_TICKS) > limits[0]) & (np.log(RATIO_TICKS) < highest_tick)]
        step = math.ceil(len(ticks) / 5)
        style.log_ticks(ax.yaxis, ticks[list(ticks).index(1) % step :: step].tolist())
        ax.set_ylabel(f"Odds ratio\nagainst {name}")
    else:
        ticks = np.array(MaxNLocator(4, steps=[1, 2, 5]).tick_values(low, high))
        ax.set(yticks=ticks[ticks < highest_tick], ylabel=f"Difference ({scale.link.unit})\nfrom {name}")
    ax.set_ylim(*_shown(scale, limits))
