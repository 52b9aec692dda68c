"""Figure 2: the participants' answers and the main model's estimates, some correlations, and the map."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

from oldnew.figures import style
from oldnew.figures.cells import GOLDEN, Arrangement, draw_estimates
from oldnew.present.notation import with_interval
from oldnew.reporting.result import Result
from oldnew.results.classical import corrected_recognition
from oldnew.results.estimates import CORRELATION_ROPE
from paper.diagrams.clustering import MAP_HEIGHT, draw_map

if TYPE_CHECKING:
    from paper.analyses.map import Clustering

PHASE_NAMES = {"pre-conditioning": "Before", "conditioning": "During", "post-conditioning": "After"}
LINK_NAMES = {
    "cond_post": "CS+ advantage during conditioning, with that after it",
    "pre_cond": "CS+ advantage during conditioning, with that before it",
    "pre_post": "CS+ advantage before conditioning, with that after it",
    "rise": "Proactive effect, with conditioning against the phase before",
    "peak": "Proactive effect, with conditioning against both other phases",
    "phases": "Change into conditioning, with the change out of it",
}
HEIGHTS = [2.35, 1.65, MAP_HEIGHT]  # inches


@style.styled
def figure_2(
    fit: Result, links: Mapping[str, pd.Series], clustering: "Clustering"
) -> tuple[Figure, pd.DataFrame]:
    """The figure, and the values that it draws. `links` has the estimate of each of `LINK_NAMES`."""
    observed = corrected_recognition(fit.counts).assign(
        quantity="observed", mean=lambda rows: rows["corrected"]
    )
    summary = fit.summary().query("quantity in ['recognition', 'odds_ratio']")
    correlations = pd.DataFrame([links[key] for key in LINK_NAMES], list(LINK_NAMES.values()))

    figure = style.new_figure(sum(HEIGHTS))
    panels = figure.subfigures(len(HEIGHTS), height_ratios=HEIGHTS, hspace=0.07)
    _draw_phases(panels[0], observed, summary, fit.model.scale.rope)
    _draw_links(panels[1].subplots(), correlations)
    draw_map(panels[2], clustering)
    for panel, letter in zip(panels, "abc", strict=True):
        style.panel_letter(panel, letter)

    nodes = clustering.nodes.join(clustering.prototypes).melt(
        list(clustering.nodes), var_name="of", value_name="mean"
    )
    parts = [summary, correlations.rename_axis("of").reset_index().assign(quantity="correlation"), observed]
    values = pd.concat([*parts, nodes.assign(quantity="map")], ignore_index=True)
    labels = ["quantity", "phase", "condition", "of", "participant", *clustering.nodes]
    return figure, values[[*labels, "mean", "lower", "upper", "pr_rope"]]


def _draw_phases(panel: SubFigure, observed: pd.DataFrame, summary: pd.DataFrame, rope: float) -> None:
    answers, recognition, effects = axes = panel.subplots(
        1, 3, width_ratios=[1.5, 1, 1], gridspec_kw={"wspace": 0.07}
    )
    cells, ratios = (summary[summary["quantity"] == name] for name in ("recognition", "odds_ratio"))
    arrangement = Arrangement.of(cells[["phase", "condition"]])

    scatter = 0.3 * (pd.factorize(observed["participant"])[0] * GOLDEN % 1 - 0.5)
    colours = observed["condition"].map(style.colours(arrangement.levels))
    answers.axhline(0, color=style.GREY, linewidth=0.6)
    answers.scatter(
        arrangement.x(observed) + scatter, observed["mean"], s=3, c=colours, alpha=0.4, linewidths=0
    )
    means = observed.groupby(["phase", "condition"], as_index=False)["mean"].mean()
    answers.hlines(means["mean"], arrangement.x(means) - 0.17, arrangement.x(means) + 0.17, color=style.INK)
    answers.set(title="Each participant", ylabel="Hits minus false alarms")

    draw_estimates(recognition, cells, arrangement.x(cells), arrangement)
    recognition.set(title="The model", ylabel="Probability of recognition")
    recognition.margins(y=0.12)
    keys = arrangement.keys()
    recognition.legend(list(keys.values()), list(map(style.label, keys)), loc="lower left", borderaxespad=0.2)
    for ax in (answers, recognition):
        ax.yaxis.set_major_formatter(style.short_ticks(bounded=True))

    effects.axhspan(*np.exp([-rope, rope]), color=style.LIGHT, linewidth=0)
    effects.axhline(1, color=style.GREY, linewidth=0.6)
    effects.vlines(arrangement.slot_of(ratios), ratios["lower"], ratios["upper"], color=style.INK)
    effects.plot(arrangement.slot_of(ratios), ratios["mean"], "o", color=style.INK, markersize=3.5)
    effects.set(title="CS+ advantage", ylabel="Odds ratio", yscale="log")
    low, high = effects.get_ylim()
    style.log_ticks(effects.yaxis, [tick for tick in (0.33, 0.5, 0.67, 1, 1.5, 2, 3) if low < tick < high])

    for ax in axes:
        ax.set_xticks(range(len(arrangement.slots)), [PHASE_NAMES[phase] for (phase,) in arrangement.slots])
        ax.set(xlim=(-0.5, len(arrangement.slots) - 0.5), xlabel="Relative to conditioning")


def _draw_links(ax: Axes, links: pd.DataFrame) -> None:
    y = np.arange(len(links))
    ax.axvspan(*CORRELATION_ROPE, color=style.LIGHT, linewidth=0)
    ax.axvline(0, color=style.GREY, linewidth=0.6)
    ax.hlines(y, links["lower"], links["upper"], color=style.INK)
    ax.plot(links["mean"], y, "o", color=style.INK, markersize=3.5)
    ax.set(
        xlim=(-1, 1),
        ylim=(len(y) - 0.5, -0.9),
        xticks=np.linspace(-1, 1, 5),
        xlabel="Correlation over participants",
    )
    ax.xaxis.set_major_formatter(style.short_ticks(bounded=True))
    ax.set_yticks(y, links.index)
    values = ax.secondary_yaxis("right")
    values.set_yticks(y, [with_interval(row, bounded=True) for row in links.to_dict("records")])
    for each, side in ((ax, "left"), (values, "right")):
        each.tick_params(axis="y", length=0)
        each.spines[side].set_visible(False)
