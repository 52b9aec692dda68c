"""The CS+ advantage from the first picture of each phase to the last."""

import pandas as pd
from matplotlib.figure import Figure

from oldnew.figures import style
from paper.data.encoding import PHASE_LENGTH
from paper.diagrams.intervals import EFFECT_NAMES, band_keys, draw_band


@style.styled
def time_course_figure(observed: pd.DataFrame, fitted: pd.DataFrame, rope: float) -> Figure:
    """Both have a `phase`, a `time` from -1/2 to 1/2, and an estimate with its interval."""
    figure = style.new_figure(4.1)
    above, below = figure.subplots(2, len(EFFECT_NAMES), sharex=True, sharey="row")
    for data, model, (phase, effect) in zip(above, below, EFFECT_NAMES.items(), strict=True):
        points, line = (
            table[table["phase"] == phase].assign(x=lambda rows: (rows["time"] + 0.5) * PHASE_LENGTH + 0.5)
            for table in (observed, fitted)
        )
        data.axhline(0, color=style.GREY, linewidth=0.6)
        data.vlines(points["x"], points["lower"], points["upper"], color=style.INK, linewidth=1.1)
        data.plot(points["x"], points["mean"], "o", color=style.INK, markersize=3.6)
        data.set_title(effect)
        draw_band(model, line, rope)
        model.set(xlabel=f"Picture in {phase}", xticks=[1, 20, 40, PHASE_LENGTH])
    above[0].set_ylabel("CS+ advantage\n(corrected recognition)")
    below[0].set_ylabel("CS+ advantage\n(log-odds)")
    for ax, letter in ((above[0], "a"), (below[0], "b")):
        style.panel_letter(ax, letter)
    figure.align_ylabels()
    style.legend_below(figure, band_keys())
    return figure
