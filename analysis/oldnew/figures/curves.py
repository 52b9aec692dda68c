"""The Gaussian process's curves, each above the share of its posterior that lies in the ROPE."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from scipy.signal import savgol_filter
from scipy.special import logit

from oldnew.figures import style
from oldnew.models.structure import Structure
from oldnew.results.decisions import USUAL
from oldnew.results.rows import memory_rows

COLUMNS = 3
CURVE = style.STUDIES[0]
RATE_TICKS = {logit(rate): f"{rate:g}" for rate in (0.001, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95, 0.99)}


@style.styled
def curves_figure(
    curves: pd.DataFrame,
    observed: pd.Series,
    *,
    structure: Structure,
    label: str,
    ticks: Mapping[float, str] | None = None,
    interval: float | None = None,
    rope: float | None = None,
) -> Figure:
    """One panel for each `weight` of `results.curves.curves`, which had this `interval` and `rope`.

    Parameters
    ----------
    observed
        The participants' values of the covariate, shown as a rug.
    ticks
        Labels by position, for a covariate that was transformed. `RATE_TICKS` suits the logit of a rate.
    """
    rules, described = USUAL.changed(interval, rope), memory_rows(structure)
    parts = dict(iter(curves.groupby("weight", sort=False)))
    parameters = {weight: structure.parameters[described.loc[weight, "parameter"]] for weight in parts}
    ropes = {weight: rules.rope_of(parameter) for weight, parameter in parameters.items()}
    rows, columns = style.grid_shape(len(parts), COLUMNS)
    figure = style.new_figure(0.45 + 2.25 * rows, width=style.TEXT_WIDTH if columns > 1 else 4)
    cells, inches = (
        figure.add_gridspec(2 * rows, columns, height_ratios=[3.4, 1] * rows),
        figure.get_figwidth() / columns,
    )
    # Every panel spans as much, so that slopes can be compared.
    span = 1.12 * max(
        high - low for low, high in (_extent(curve, ropes[weight]) for weight, curve in parts.items())
    )
    for index, (weight, curve) in enumerate(parts.items()):
        row, column = divmod(index, columns)
        above = figure.add_subplot(cells[2 * row, column])
        below = figure.add_subplot(cells[2 * row + 1, column], sharex=above)
        _draw_curve(above, curve, observed, ropes[weight], span)
        title = weight if described.loc[weight, "factor"] else f"overall {weight}"
        above.set_title(style.fitted(title, inches - 0.5, 3), fontsize=8)
        above.set_ylabel(f"Estimate ({parameters[weight].link.unit})")
        _draw_share(below, curve)
        if ticks:
            below.set_xticks(list(ticks), list(ticks.values()))
        is_lowest = index + columns >= len(parts)
        below.set_xlim(curve["x"].min(), curve["x"].max())
        below.set_xlabel(style.fitted(label, inches - 0.5) if is_lowest else " ")
    figure.align_ylabels()
    keys = {
        "Posterior mean": Line2D([], [], color=CURVE),
        f"{100 * rules.interval:g}% HDI": Patch(color=CURVE, alpha=0.2, lw=0),
        "ROPE": Patch(color=style.LIGHT),
        "A participant": Line2D([], [], color=style.INK, marker="|", lw=0, markeredgewidth=0.6),
    }
    style.legend_below(figure, keys)
    return figure


def _draw_curve(ax: Axes, curve: pd.DataFrame, observed: pd.Series, rope: float, span: float) -> None:
    if curve["pr_rope"].notna().any():
        ax.axhspan(-rope, rope, color=style.LIGHT, lw=0)
    # The ends of an HDI jitter from point to point by Monte Carlo error.
    bounds = savgol_filter(curve[["lower", "upper"]].T, max(3, len(curve) // 14 * 2 + 1), 2)
    ax.fill_between(curve["x"], *bounds, color=CURVE, alpha=0.2, lw=0)
    ax.plot(curve["x"], curve["mean"], color=CURVE)
    ax.vlines(observed, 0, 0.035, transform=ax.get_xaxis_transform(), color=style.INK, lw=0.4, alpha=0.5)
    middle = sum(_extent(curve, rope)) / 2
    ax.set_ylim(middle - span / 2, middle + span / 2)
    ax.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    ax.tick_params(labelbottom=False)


def _draw_share(ax: Axes, curve: pd.DataFrame) -> None:
    if curve["pr_rope"].isna().all():
        ax.spines["left"].set_visible(False)
        ax.set_yticks([])
        ax.text(
            0.5,
            0.5,
            "A level has no ROPE",
            transform=ax.transAxes,
            ha="center",
            va="center",
            color=style.GREY,
            size=7,
        )
        return
    ax.fill_between(curve["x"], curve["pr_rope"], facecolor=style.LIGHT, lw=0)
    ax.plot(curve["x"], curve["pr_rope"], color=style.GREY, lw=0.8)
    ax.set(ylim=(0, 1.03), yticks=[0, 1])
    ax.set_ylabel("Pr(ROPE)", fontsize=7)


def _extent(curve: pd.DataFrame, rope: float) -> tuple[float, float]:
    edges = [-rope, rope] if curve["pr_rope"].notna().any() else []
    return min([*curve["lower"], *edges]), max([*curve["upper"], *edges])
