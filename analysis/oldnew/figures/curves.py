"""The Gaussian process's curves, each above the share of its posterior that lies in the ROPE."""

import math
from collections.abc import Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from scipy.signal import savgol_filter
from scipy.special import logit

from oldnew.data.design import Design
from oldnew.figures import style
from oldnew.models.scales import Scale

COLUMNS = 3
CURVE = style.STUDIES[0]
RATE_TICKS = {logit(rate): f"{rate:g}" for rate in (0.001, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95, 0.99)}


@style.styled
def curves_figure(
    curves: pd.DataFrame,
    observed: pd.Series,
    *,
    design: Design,
    scale: Scale,
    label: str,
    ticks: Mapping[float, str] | None = None,
) -> Figure:
    """One panel a memory weight, from `results.curves.curves`.

    Parameters
    ----------
    observed
        The participants' values of the covariate, shown as a rug.
    ticks
        Labels by position, for a covariate that was transformed. `RATE_TICKS` suits the logit of a rate.
    """
    weights = curves["weight"].unique()
    columns = min(COLUMNS, len(weights))
    rows = math.ceil(len(weights) / columns)
    figure = style.new_figure(0.45 + 2.25 * rows, width=style.TEXT_WIDTH if columns > 1 else 4)
    cells = figure.add_gridspec(2 * rows, columns, height_ratios=[3.4, 1] * rows)
    # Every panel spans as much, so that slopes can be compared.
    span = 1.12 * max(
        high - low for low, high in (_extent(part, scale) for _, part in curves.groupby("weight"))
    )
    for index, weight in enumerate(weights):
        row, column = divmod(index, columns)
        curve = curves[curves["weight"] == weight]
        above = figure.add_subplot(cells[2 * row, column])
        below = figure.add_subplot(cells[2 * row + 1, column], sharex=above)
        _draw_curve(above, curve, observed, scale, span)
        above.set_title(_title(design, weight), fontsize=8)
        _draw_share(below, curve)
        if ticks:
            below.set_xticks(list(ticks), list(ticks.values()))
        is_lowest = index + columns >= len(weights)
        below.set(xlim=(curve["x"].min(), curve["x"].max()), xlabel=label if is_lowest else " ")
        if column == 0:
            above.set_ylabel("Log-odds" if scale.log_odds else "d′")
    figure.align_ylabels()
    keys = [Line2D([], [], color=CURVE), Patch(color=CURVE, alpha=0.2, lw=0), Patch(color=style.LIGHT)]
    keys.append(Line2D([], [], color=style.INK, marker="|", lw=0, markeredgewidth=0.6))
    figure.legend(
        keys, ["Posterior mean", "89% HDI", "ROPE", "A participant"], loc="outside lower center", ncols=4
    )
    return figure


def _draw_curve(ax: Axes, curve: pd.DataFrame, observed: pd.Series, scale: Scale, span: float) -> None:
    if curve["pr_rope"].notna().any():
        ax.axhspan(-scale.rope, scale.rope, color=style.LIGHT, lw=0)
    # The ends of an HDI jitter from point to point by Monte Carlo error.
    bounds = savgol_filter(curve[["lower", "upper"]].T, max(3, len(curve) // 14 * 2 + 1), 2)
    ax.fill_between(curve["x"], *bounds, color=CURVE, alpha=0.2, lw=0)
    ax.plot(curve["x"], curve["mean"], color=CURVE)
    ax.vlines(observed, 0, 0.035, transform=ax.get_xaxis_transform(), color=style.INK, lw=0.4, alpha=0.5)
    middle = sum(_extent(curve, scale)) / 2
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


def _extent(curve: pd.DataFrame, scale: Scale) -> tuple[float, float]:
    edges = [-scale.rope, scale.rope] if curve["pr_rope"].notna().any() else []
    return min([*curve["lower"], *edges]), max([*curve["upper"], *edges])


def _title(design: Design, weight: str) -> str:
    kind, phase, condition = design.weights.loc[weight, ["kind", "phase", "condition"]]
    if kind == "mean":
        return "overall memory"
    if kind == "phase":
        return style.label(f"{phase}\nvs {design.phases[design.phases.index(phase) - 1]}")
    return style.label(f"{condition} vs {design.conditions[0]}\n{phase}".strip())
