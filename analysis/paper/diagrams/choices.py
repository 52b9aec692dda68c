"""Estimates under many settings."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from oldnew.figures import style

ROW_HEIGHT = 0.19
BAND = "#DCDCDC"


class Column(NamedTuple):
    """A quantity's panel. `null` is the value of no effect, where there is one."""

    quantity: str
    title: str
    null: float | None = None
    bounded: bool = False


@style.styled
def choices_figure(table: pd.DataFrame, columns: Mapping[str, Sequence[Column]]) -> Figure:
    """A block for each `analysis`, a row for each `setting` and a panel for each `quantity`.

    A block's first setting is the reference. A row with a `problem` says so in the place of its estimates.
    """
    blocks = {name: table[table["analysis"] == name] for name in columns}
    groups = [group for group in table["group"].unique() if group]
    colours = style.colours(groups, style.SUBGROUPS) | {"": style.INK}
    markers = style.colours(groups, style.MARKERS[2:]) | {"": "o"}
    heights = [rows["setting"].nunique() * (1.35 if rows["group"].any() else 1) for rows in blocks.values()]
    figure = style.new_figure(ROW_HEIGHT * sum(heights) + 1.05 * len(blocks))
    figure.get_layout_engine().set(hspace=0.07, wspace=0.04)  # type: ignore[union-attr, call-arg]
    grid = figure.subplots(len(blocks), max(map(len, columns.values())), height_ratios=heights, squeeze=False)
    for letter, (name, rows), axes in zip("abcdefgh", blocks.items(), grid, strict=False):
        settings = list(rows["setting"].unique())
        for ax, column in zip(axes, columns[name], strict=True):
            _frame(ax, column, len(settings))
            series = rows[rows["quantity"] == column.quantity].groupby("group")
            for place, (group, estimates) in enumerate(series):
                offset = 0.36 * (place - (series.ngroups - 1) / 2)
                _estimates(ax, estimates, settings, offset, colours[str(group)], markers[str(group)])
            if not series.ngroups:
                ax.set(xticks=[], xlim=(2, 3))
        axes[0].set_yticks(range(len(settings)), settings)
        axes[0].get_yticklabels()[0].set_fontweight("bold")
        heading = {"xycoords": ("figure fraction", axes[0].transAxes), "textcoords": "offset points"}
        axes[0].annotate(letter, (0, 1), (3, 7), fontsize=11, fontweight="bold", **heading).set_in_layout(
            False
        )
        axes[0].annotate(name, (0, 1), (17, 7), fontsize=8.5, fontweight="bold", **heading).set_in_layout(
            False
        )
        for setting in rows.loc[rows["problem"] != "", "setting"]:
            _failure(figure, axes[len(axes) // 2], settings.index(setting))
    keys = [Line2D([], [], color=colours[group], marker=markers[group], markersize=3.4) for group in groups]
    names = [*(group.capitalize() for group in groups), "Interval under the paper's settings", "No effect"]
    keys += [Patch(color=BAND), Line2D([], [], color=style.GREY, lw=0.7, linestyle=":")]  # type: ignore[list-item]
    figure.legend(keys, names, loc="outside lower center", ncols=len(names))
    return figure


def _frame(ax: Axes, column: Column, n_rows: int) -> None:
    ax.set(ylim=(n_rows - 0.4, -0.6), yticks=[])
    ax.set_title(column.title, fontsize=7.5)
    ax.spines["left"].set_visible(False)
    ax.tick_params(axis="y", length=0)
    ax.tick_params(axis="x", labelsize=7)
    ax.margins(x=0.08)
    ax.xaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10], min_n_ticks=2))
    ax.xaxis.set_major_formatter(style.short_ticks(bounded=column.bounded))
    if column.null is not None:
        ax.axvline(column.null, color=style.GREY, lw=0.7, linestyle=":", zorder=1)


def _estimates(
    ax: Axes, rows: pd.DataFrame, settings: list[str], offset: float, colour: str, marker: str
) -> None:
    y = rows["setting"].map(settings.index) + offset
    ax.use_sticky_edges = False
    for reference in rows[rows["setting"] == settings[0]].itertuples():
        shade = {"color": BAND} if colour == style.INK else {"color": colour, "alpha": 0.16}
        ax.axvspan(reference.lower, reference.upper, lw=0, zorder=0, **shade)
    ax.hlines(y, rows["lower"], rows["upper"], color=colour, lw=1)
    ax.plot(rows["mean"], y, color=colour, marker=marker, markersize=3.2, linestyle="none")


def _failure(figure: Figure, ax: Axes, row: int) -> None:
    # As the figure's own text, it lies above the neighbouring panels too.
    look: dict[str, Any] = {
        "ha": "center",
        "va": "center",
        "fontsize": 7.5,
        "style": "italic",
        "in_layout": False,
    }
    box = {"facecolor": "white", "edgecolor": "none", "pad": 1.5}
    figure.text(0.5, row, "did not converge", transform=ax.get_yaxis_transform(), bbox=box, **look)
