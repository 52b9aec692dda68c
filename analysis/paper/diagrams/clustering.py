"""The self-organising map with its clusters, and the silhouettes that chose them."""

import math
import textwrap
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import Normalize, to_rgba
from matplotlib.figure import Figure, SubFigure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from oldnew.figures import style

if TYPE_CHECKING:
    from paper.analyses.map import Clustering

MAP_HEIGHT = 2.6  # inches, at text width
SIDE = 1 / math.sqrt(3)
CORNERS = SIDE * np.array([(math.sin(turn), math.cos(turn)) for turn in np.arange(6) * math.pi / 3])


@style.styled
def draw_map(panel: Figure | SubFigure, clustering: "Clustering") -> None:
    """Draw the map and one feature map a weight into part of a figure that has constrained layout."""
    nodes, prototypes = clustering.nodes, clustering.prototypes
    left, right = panel.subfigures(1, 2, width_ratios=[1, 1.75])

    ax = left.subplots()
    sizes = nodes.groupby("cluster")["n_participants"].sum()
    tints = {
        key: to_rgba(colour, 0.45) for key, colour in style.colours(sizes.index, style.SUBGROUPS).items()
    }
    _honeycomb(ax, nodes, 1.8, facecolors=[tints[cluster] for cluster in nodes["cluster"]])
    for x, y, n in zip(nodes["x"], nodes["y"], nodes["n_participants"], strict=True):
        ax.text(x, y, str(n), ha="center", va="center_baseline", fontsize=7)
    ax.set_title("Participants at each node", fontsize=7.5)
    ax.legend(
        [Patch(facecolor=tint) for tint in tints.values()],
        [f"Cluster {cluster} ({n})" for cluster, n in sizes.items()],
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        ncols=2,
        columnspacing=0.8,
    )

    n_columns = min(prototypes.shape[1], max(3, math.ceil(prototypes.shape[1] / 2)))
    axes = right.subplots(math.ceil(prototypes.shape[1] / n_columns), n_columns, squeeze=False).ravel()
    for ax, (name, values) in zip(axes, prototypes.items(), strict=False):
        cells = _honeycomb(ax, nodes, 1.1, array=values, cmap=style.DIVERGING, norm=Normalize(-2.5, 2.5))
        title = textwrap.fill(style.label(name), 19, break_on_hyphens=False)
        ax.set_title(title, fontsize=7.5, pad=3)
    for ax in axes[prototypes.shape[1] :]:
        ax.set_axis_off()
    right.colorbar(
        cells, ax=axes, shrink=0.75, aspect=18, pad=0.02, extend="both", label="Weight (SDs from the mean)"
    )


@style.styled
def silhouette_figure(clustering: "Clustering", stability: pd.DataFrame) -> Figure:
    """The silhouette for each number of clusters, and how far maps from other starts agree with this one."""
    figure = style.new_figure(2.3)
    left, right = figure.subplots(1, 2)
    for (name, values), colour, marker in zip(
        clustering.silhouettes.items(), style.MODELS, style.MARKERS, strict=False
    ):
        left.plot(values, color=colour, marker=marker, markersize=3.5, label=str(name).capitalize())
    left.set(xlabel="Number of clusters", ylabel="Mean silhouette", xticks=clustering.silhouettes.index)
    left.set_ylim(min(0, clustering.silhouettes.min(axis=None)), 1.25 * clustering.silhouettes.max(axis=None))
    left.legend(loc="lower left", ncols=2)

    edges = np.linspace(0, 1, 21)
    right.hist(
        stability["agreement"].clip(0, 1), edges, color=style.GREY, edgecolor="white", label="Other maps"
    )
    right.axvline(clustering.agreement, color=style.MODELS[1], linestyle="--", label="No map")
    right.set(xlabel="Agreement with the main map", ylabel="Maps", xlim=(0, 1.01))
    right.xaxis.set_major_formatter(style.short_ticks(bounded=True))
    right.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    right.legend(loc="upper left")
    style.panel_letter(left, "a")
    style.panel_letter(right, "b")
    return figure


def cluster_border(nodes: pd.DataFrame) -> list[np.ndarray]:
    """The two ends of each edge that neighbouring nodes of different clusters share."""
    edges = []
    for (here, ours), (there, theirs) in combinations(
        zip(nodes[["x", "y"]].to_numpy(), nodes["cluster"], strict=True), 2
    ):
        if ours != theirs and np.isclose(math.dist(here, there), 1):
            across = (there - here)[::-1] * [-1, 1] * SIDE / 2
            edges.append((here + there) / 2 + np.array([across, -across]))
    return edges


def _honeycomb(ax: Axes, nodes: pd.DataFrame, border_width: float, **fill: Any) -> PolyCollection:
    hexagons = list(nodes[["x", "y"]].to_numpy()[:, None] + CORNERS)
    cells = PolyCollection(hexagons, edgecolors="white", linewidths=0.4, **fill)
    ax.add_collection(cells)
    border = LineCollection(cluster_border(nodes), colors="black", linewidths=border_width, capstyle="round")
    ax.add_collection(border)
    ax.margins(0.01)
    ax.set_aspect("equal")
    ax.set_axis_off()
    return cells
