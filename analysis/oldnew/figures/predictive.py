"""Prior and posterior predictions beside the data."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from oldnew.figures import style
from oldnew.results.decisions import USUAL

MOST_COLUMNS = 5
OBSERVED: dict = {"marker": "o", "markersize": 3, "color": style.INK, "linestyle": "", "markeredgewidth": 0.8}
MISSED: dict = OBSERVED | {"marker": "x", "markersize": 4, "markeredgewidth": 1.1}


@style.styled
def prior_figure(rates: pd.DataFrame) -> Figure:
    """Each simulated sample's hits against its false alarms, from `results.predictive.overall_rates`."""
    figure = style.new_figure(2.6, width=5.4)
    observed, simulated = rates[rates["observed"]], rates[~rates["observed"]]
    for ax, suffix, name, top in zip(
        figure.subplots(1, 2), ("", "_sd"), ("Mean", "SD of"), (1, None), strict=True
    ):
        x, y = f"false_alarms{suffix}", f"hits{suffix}"
        ax.plot(
            simulated[x],
            simulated[y],
            ".",
            color=style.GREY,
            markersize=3,
            alpha=0.5,
            markeredgewidth=0,
            label="Drawn from the priors",
        )
        ax.plot(
            observed[x],
            observed[y],
            "*",
            color="black",
            markersize=10,
            markeredgecolor="white",
            markeredgewidth=0.5,
            label="Observed",
        )
        top = top or 1.08 * rates[[x, y]].max(axis=None)
        ax.set(
            xlim=(0, top),
            ylim=(0, top),
            xlabel=f"{name} false-alarm rate",
            ylabel=f"{name} hit rate",
            aspect=1,
        )
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5]))
        style.panel_letter(ax, "b" if suffix else "a")
    left = figure.axes[0]
    left.axline((0, 0), slope=1, color=style.GREY, linewidth=0.6, linestyle=":")
    left.legend(loc="lower right", borderaxespad=0, handletextpad=0.1)
    return figure


@style.styled
def predictive_figure(checks: pd.DataFrame, *, interval: float | None = None) -> Figure:
    """One panel for each statistic and label of `posterior_checks` or `predictive_check`, which had this `interval`."""
    measures = checks.loc[:, "status":"observed"].drop(columns="observed").drop_duplicates()
    is_tree = (measures["answer"] != "old").any()
    checks = checks.merge(measures.assign(_y=range(len(measures)), _colour=_colours(measures)))
    labels, statistics = list(checks["label"].unique()), list(checks["statistic"].unique())
    (n_rows, n_columns), side_by_side = style.grid_shape(len(labels), MOST_COLUMNS), len(labels) == 1
    height = (0.135 * len(measures) + 0.75) * n_rows
    figure = style.new_figure(0.3 + height * (1 if side_by_side else len(statistics)))
    shape = (1, len(statistics)) if side_by_side else (len(statistics) * n_rows, n_columns)
    blocks = figure.subplots(*shape, sharey=True, squeeze=False).reshape(len(statistics), -1)
    rate = "rate of each answer" if is_tree else "rate of “old” answers"
    titles = {"mean": f"Mean {rate}", "sd": "SD of that rate over participants"}
    for axes, statistic in zip(blocks, statistics, strict=True):
        for ax, label in zip(axes, labels, strict=False):
            ax.sharex(axes[0])
            _panel(ax, checks[(checks["statistic"] == statistic) & (checks["label"] == label)])
            ax.set_title("" if side_by_side else style.fitted(_title(label), 4.2 / n_columns), fontsize=8)
        axes[0].xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5]))
        axes[0].xaxis.set_major_formatter(style.short_ticks(bounded=True))
        for ax in axes[len(labels) :]:
            ax.set_axis_off()
        axes[(n_rows - 1) * n_columns + (n_columns - 1) // 2].set_xlabel(titles[statistic])
    # A tree is named only where the answer alone would not say which is meant.
    if is_tree and not measures.drop(columns="status").duplicated().any():
        measures = measures.assign(status="")
    names = [style.cell_label(_measure(row, is_tree), 2.3) for row in measures.to_dict("records")]
    blocks[0, 0].set_yticks(range(len(measures)), names)
    blocks[0, 0].set_ylim(len(measures) - 0.4, -0.6)
    keys = {
        f"Predicted ({100 * USUAL.changed(interval).interval:g}%)": Patch(
            color=style.GREY, alpha=0.5, linewidth=0
        ),
        "Observed, inside": Line2D([], [], **OBSERVED),
        "Observed, outside": Line2D([], [], **MISSED),
    }
    style.legend_below(figure, keys)
    return figure


def _colours(measures: pd.DataFrame) -> list[str]:
    conditions = measures.get("condition", pd.Series("", measures.index))
    known = style.colours(filter(None, conditions.unique()))
    return [known.get(name, style.GREY) for name in conditions]


def _panel(ax: Axes, rows: pd.DataFrame) -> None:
    ax.hlines(rows["_y"], rows["lower"], rows["upper"], colors=rows["_colour"], alpha=0.5, linewidth=6.5)
    for outside, look in ((False, OBSERVED), (True, MISSED)):
        own = rows[rows["outside"] == outside]
        ax.plot(own["observed"], own["_y"], **look)
    ax.margins(x=0.08)
    ax.grid(axis="y")
    ax.tick_params(axis="y", length=0)
    ax.tick_params(labelsize=7)


def _title(label: str) -> str:
    ours = label.startswith(("study ", "subgroup "))
    return label[0].upper() + label[1:] if ours else label or "Everyone"


def _measure(row: dict, is_tree: bool) -> list[str]:
    status, answer, pooled = row.pop("status"), row.pop("answer"), row.pop("pooled")
    if pooled:
        return ["All hits" if status == "old" else "All false alarms"]
    return [
        *([status, answer] if is_tree else ["Hits" if status == "old" else "False alarms"]),
        *row.values(),
    ]
