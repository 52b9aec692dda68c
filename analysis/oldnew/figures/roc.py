"""ROC and zROC curves: the data in front of what the model predicts."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from scipy.special import ndtri

from oldnew.figures import style
from oldnew.figures.cells import Arrangement
from oldnew.present.notation import number
from oldnew.results.decisions import USUAL

MOST_COLUMNS = 4
# A rate of 0 or 1 has no z score.
EXTREME = 1e-3


@style.styled
def roc_figure(points: pd.DataFrame, *, interval: float | None = None) -> Figure:
    """A fit's `roc()`, which had this `interval`: the ROC above the zROC, with a colour for each level of one factor.

    Each ROC has the area under its points, in the data and as predicted.
    """
    # A scale is named only where there are several.
    points = points.assign(scale=points["scale"].astype(str) + " ratings")
    arrangement = Arrangement.of(points.loc[:, :"group"])
    slots, levels = arrangement.slot_of(points), arrangement.level_of(points)
    n_blocks, n_columns = style.grid_shape(len(arrangement.slots), MOST_COLUMNS)
    side = min(2.4, style.TEXT_WIDTH / n_columns - 0.3)
    if len(arrangement.slots) == 1:
        figure = style.new_figure(side + 0.9, width=2 * side + 1.2)
        pairs = figure.subplots(1, 2)[None]
    else:
        figure = style.new_figure(
            0.4 + n_blocks * (2 * side + 0.9), width=min(style.TEXT_WIDTH, n_columns * (side + 0.6))
        )
        pairs = (
            figure.subplots(2 * n_blocks, n_columns).reshape(n_blocks, 2, -1).swapaxes(1, 2).reshape(-1, 2)
        )
    z = ndtri(points.filter(regex="^(hits|false_alarms)(_lower|_upper)?$").clip(EXTREME, 1 - EXTREME))
    limits = min(z.min(axis=None), 0) - 0.2, max(z.max(axis=None), 0) + 0.2
    for slot, (plain, scores) in enumerate(pairs[: len(arrangement.slots)]):
        for place, level in enumerate(present := np.unique(levels[slots == slot])):
            curve, look = points[(slots == slot) & (levels == level)], arrangement.look(level)
            _draw_curve(plain, scores, curve, look)
            areas = f"{_area(curve, '')} ({_area(curve, '_mean')})"
            _note(plain, areas, len(present) - 1 - place, look["color"])
        _note(plain, "Area (model)", len(present), style.INK)
        plain.set_title(style.cell_label(arrangement.slots[slot], 0.9 * side, 2), fontsize=8)
        _frame(plain, (0, 1), "False-alarm rate", "Hit rate" * (slot % n_columns == 0))
        _frame(scores, limits, "z(false-alarm rate)", "z(hit rate)" * (slot % n_columns == 0))
    for spare in pairs[len(arrangement.slots) :].flat:
        spare.set_axis_off()
    band = f"Model, {100 * USUAL.changed(interval).interval:g}% of predictions"
    observed = arrangement.keys() or {"Observed": Line2D([], [], **arrangement.look(0))}
    for key in observed.values():
        key.set_linestyle("")
    style.legend_below(figure, {**observed, band: Patch(color=style.GREY, alpha=0.3, linewidth=0)})
    return figure


def _draw_curve(plain: Axes, scores: Axes, curve: pd.DataFrame, look: dict) -> None:
    """The band joins the corners of the intervals for hits and for false alarms."""

    def points(across: str, up: str) -> np.ndarray:
        return curve[[f"false_alarms{across}", f"hits{up}"]].to_numpy()

    above, below = points("_lower", "_upper"), points("_upper", "_lower")[::-1]
    predicted, observed = points("_mean", "_mean"), points("", "")
    closed = np.vstack([points("_upper", "_upper")[0], above, points("_lower", "_lower")[-1], below])
    shapes = {
        plain: [np.vstack([(1, 1), above, (0, 0), below]), np.vstack([(1, 1), predicted, (0, 0)]), observed],
        scores: [ndtri(each.clip(EXTREME, 1 - EXTREME)) for each in (closed, predicted, observed)],
    }
    for ax, (band, line, dots) in shapes.items():
        ax.fill(*band.T, color=look["color"], alpha=0.25, linewidth=0)
        ax.plot(*line.T, color=look["color"], linewidth=0.5)
        ax.plot(
            *dots.T,
            linestyle="",
            markeredgecolor="white",
            markeredgewidth=0.3,
            zorder=3,
            **look,
        )


def _area(curve: pd.DataFrame, kind: str) -> str:
    hits, false_alarms = ([0, *curve[f"{name}{kind}"][::-1], 1] for name in ("hits", "false_alarms"))
    return number(float(np.trapezoid(hits, false_alarms)), bounded=True)


def _note(ax: Axes, text: str, line: int, colour: str) -> None:
    """In the corner under the diagonal, where no ROC goes."""
    place = {"xycoords": "axes fraction", "xytext": (-1, 3 + 8 * line), "textcoords": "offset points"}
    ax.annotate(text, (1, 0), ha="right", color=colour, fontsize=6.5, **place)  # type: ignore[arg-type]


def _frame(ax: Axes, limits: tuple[float, float], across: str, up: str) -> None:
    ax.axline((0, 0), slope=1, color=style.GREY, linestyle="--", linewidth=0.6, zorder=0)
    ax.set(xlim=limits, ylim=limits, aspect="equal", xlabel=across, ylabel=up)
    ax.locator_params(nbins=4, steps=[1, 2, 5])
