"""Figures 2, S9 and S10: one model's cells and effects, its correlations, and for the first the map."""

from typing import TYPE_CHECKING

from matplotlib.figure import Figure

from oldnew.figures import style
from oldnew.figures.recognition import RECOGNITION_HEIGHT, draw_recognition
from paper.analyses.reproduction import Reproduction
from paper.diagrams.clustering import MAP_HEIGHT, draw_map
from paper.diagrams.correlations import draw_correlations

if TYPE_CHECKING:
    from paper.analyses.map import Clustering


@style.styled
def results_figure(model: Reproduction, clustering: "Clustering | None" = None) -> Figure:
    heights = [RECOGNITION_HEIGHT] if clustering is None else [RECOGNITION_HEIGHT, MAP_HEIGHT]
    figure = style.new_figure(sum(heights))
    top, *below = figure.subfigures(len(heights), squeeze=False, height_ratios=heights, hspace=0.03).ravel()
    left, right = top.subfigures(1, 2, width_ratios=[2.9, 3.6])
    draw_recognition(left, model.summary, model.fit.model.scale)
    draw_correlations(right, model.correlations)
    if clustering is not None:
        draw_map(below[0], clustering)
    for panel, letter in zip([left, right, *below], "abc", strict=False):
        style.panel_letter(panel, letter)
    return figure
