"""Traces and rank plots, which show whether the chains explored the same posterior."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from oldnew.figures import style

MOST_DRAWS_SHOWN = 500
RANK_BINS = 20


@style.styled
def trace_figure(draws: Mapping[str, np.ndarray]) -> Figure:
    """A row for each (chain, draw) array of `results.convergence.slowest_draws`."""
    figure = style.new_figure(0.4 + 1.0 * len(draws))
    axes = figure.subplots(len(draws), 2, width_ratios=[2.3, 1], squeeze=False, sharex="col")
    for (trace, ranks), (name, chains) in zip(axes, draws.items(), strict=True):
        colours = list(style.colours(range(len(chains)), style.STUDIES).values())
        shown = np.arange(0, chains.shape[1], -(-chains.shape[1] // MOST_DRAWS_SHOWN))
        for chain, colour in zip(chains, colours, strict=True):
            trace.plot(shown, chain[shown], color=colour, linewidth=0.35, alpha=0.8, rasterized=True)
        trace.margins(x=0)
        trace.set_title(style.fitted(name[0].upper() + name[1:], 4.2, 1), loc="left", fontsize=7.5, pad=3)
        trace.set_ylabel("Value")
        _draw_ranks(ranks, chains, colours)
    axes[-1, 0].set_xlabel("Draw")
    axes[-1, 1].set_xlabel("Rank among all draws")
    figure.align_ylabels()
    return figure


def _draw_ranks(ax: Axes, chains: np.ndarray, colours: list[str]) -> None:
    """A histogram for each chain, with a line at the height that all would have if the chains agreed."""
    ranks, edges = (
        chains.ravel().argsort().argsort().reshape(chains.shape),
        np.linspace(0, chains.size, RANK_BINS + 1),
    )
    counts = np.array([np.histogram(own, edges)[0] for own in ranks])
    heights = 0.95 * counts / counts.max()
    for place, (own, colour) in enumerate(zip(heights, colours, strict=True)):
        ax.stairs(place + own, edges, baseline=place, fill=True, color=colour)
    ax.hlines(
        np.arange(len(chains)) + heights.mean(),
        0,
        chains.size,
        color=style.INK,
        linewidth=0.5,
        linestyle="--",
    )
    ax.set_yticks(np.arange(len(chains)) + 0.4, [str(chain + 1) for chain in range(len(chains))])
    ax.set(ylabel="Chain", xlim=(0, chains.size))
    ax.tick_params(labelsize=7)
    ax.tick_params(axis="y", length=0)
