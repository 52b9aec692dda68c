"""The data beside simulations from one population and from two groups, and the continuous reading."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from oldnew.figures import style


@style.styled
def simulations_figure(simulated: pd.DataFrame, observed: pd.Series) -> Figure:
    """What the analysis gives for each simulated data set (a row with its `source`) and for the data."""
    panels = {
        "share": "Share of subgroup 1",
        "profile": "Proactive odds ratio,\nsubgroup 1 over subgroup 2",
        "gain": "ELPD, two groups\nless one population",
    }
    simulated = simulated.assign(profile=simulated["proactive_1"] / simulated["proactive_2"])
    observed = pd.Series({**observed, "profile": observed["proactive_1"] / observed["proactive_2"]})
    figure = style.new_figure(2.4)
    axes = figure.subplots(1, len(panels), sharey=True)
    for ax, letter, (column, title) in zip(axes, "abc", panels.items(), strict=True):
        draw_simulations(ax, simulated, column, observed[column])
        ax.set_xlabel(title)
        style.panel_letter(ax, letter)
    axes[0].set_xlim(0, 1)
    return figure


@style.styled
def draw_simulations(ax: Axes, simulated: pd.DataFrame, column: str, observed: float) -> None:
    """A row of dots for each source of simulations, crossed by a line for the data."""
    sources = list(simulated["source"].unique())
    for row, (source, colour) in enumerate(style.colours(sources, style.MODELS[1:]).items()):
        values = simulated.loc[simulated["source"] == source, column].to_numpy()
        heights = row + np.linspace(-0.25, 0.25, len(values))
        sns.scatterplot(x=values, y=heights, color=colour, s=13, alpha=0.8, linewidth=0, ax=ax)
    if column == "gain":
        ax.axvline(0, color=style.GREY, linewidth=0.6, linestyle=":")
    if np.isfinite(observed):
        ax.axvline(observed, color=style.INK)
        ax.text(observed, 1.01, "The data", transform=ax.get_xaxis_transform(), ha="center", va="bottom")
    ax.set_ylim(len(sources) - 0.5, -0.5)
    ax.set_yticks(range(len(sources)), [f"Simulated from\n{source}" for source in sources])


@style.styled
def axis_figure(effects: pd.DataFrame, *, rope: float) -> Figure:
    """Each phase's condition effect along the main axis, from `effects_along_axis`."""
    phases = effects.groupby(["phase", "condition"], sort=False)
    figure = style.new_figure(2.3)
    axes = figure.subplots(1, len(phases), sharey=True, squeeze=False)[0]
    for ax, ((phase, _), curve) in zip(axes, phases, strict=True):
        ax.axhspan(-rope, rope, color=style.LIGHT, linewidth=0)
        ax.axhline(0, color=style.GREY, linewidth=0.6)
        ax.fill_between(
            curve["position"], curve["lower"], curve["upper"], color=style.MODELS[1], alpha=0.4, linewidth=0
        )
        ax.plot(curve["position"], curve["mean"], color=style.INK)
        ax.set_title(style.label(phase).capitalize())
        ax.margins(x=0)
    axes[0].set_ylabel("Condition effect (log-odds)")
    figure.supxlabel("Position on the main axis of individual differences (SD)")
    return figure
