"""Figures S9 and S10, and their like for the main model: a fit's cells and effects, beside its correlations."""

import pandas as pd
from matplotlib.figure import Figure

from oldnew.figures import style
from oldnew.figures.recognition import RECOGNITION_HEIGHT, draw_recognition
from oldnew.reporting.result import Result
from paper.analyses.correlations import correlation_table
from paper.diagrams.correlations import draw_correlations


@style.styled
def results_figure(fit: Result) -> tuple[Figure, pd.DataFrame]:
    """The figure, and the values that it draws."""
    summary, correlations = fit.summary(), correlation_table(fit)
    figure = style.new_figure(RECOGNITION_HEIGHT)
    left, right = figure.subfigures(1, 2, width_ratios=[2.9, 3.6])
    draw_recognition(left, summary, fit.model.scale)
    draw_correlations(right, correlations)
    style.panel_letter(left, "a")
    style.panel_letter(right, "b")
    values = pd.concat([summary, correlations.assign(quantity="correlation")], ignore_index=True)
    labels = ["quantity", "phase", "condition", "weight", "other_weight"]
    return figure, values[[*labels, "mean", "lower", "upper", "pr_rope"]]
