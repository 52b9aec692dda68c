"""Traces and rank plots, which show whether the chains explored the same posterior."""

import textwrap
from collections.abc import Mapping

import arviz as az
import numpy as np
from matplotlib.figure import Figure

from oldnew.figures import style

MOST_DRAWS_SHOWN = 500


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
        title = textwrap.shorten(style.label(name[0].upper() + name[1:]), 85, placeholder="…")
        trace.set_title(title, loc="left", fontsize=7.5, pad=3)
        az.plot_rank(
            chains,
            ax=ranks,
            colors=colours,
            bins=20,
            labels=False,
            show=False,
            ref_line_kwargs={"linewidth": 0.5},
        )
        ranks.set(title="", ylabel="Chain", xlabel="")
        ranks.set_yticks(
            np.array(ranks.get_ylim()[1]) / len(chains) * (np.arange(len(chains)) + 0.4),
            map(str, range(1, len(chains) + 1)),
        )
        ranks.tick_params(labelsize=7, axis="both")
        ranks.tick_params(axis="y", length=0)
    axes[-1, 0].set_xlabel("Draw")
    axes[-1, 1].set_xlabel("Rank among all draws")
    return figure
