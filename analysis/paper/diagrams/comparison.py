"""How well each model predicts new participants, and the one feature of the data that sets them apart."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from oldnew.figures import style
from oldnew.present.notation import sentence_case
from oldnew.results.scores import STANDARD_ERRORS
from paper.analyses.comparison_tables import model_name


@style.styled
def comparison_figure(models: pd.DataFrame) -> Figure:
    """By model: its `elpd` less the 2HT model's with its `se`, and the columns of `coupling_check`."""
    figure, y = style.new_figure(1.9), np.arange(len(models))
    scores, coupling = figure.subplots(1, 2, sharey=True, gridspec_kw={"wspace": 0.08})
    margin = STANDARD_ERRORS * models["se"]
    scores.axvline(0, color=style.GREY, linewidth=0.6)
    scores.hlines(y, models["elpd"] - margin, models["elpd"] + margin, color=style.INK)
    scores.plot(models["elpd"], y, "o", color=style.INK, markersize=3.5)
    scores.set(xlabel="ELPD less that of the 2HT model", ylim=(len(y) - 0.5, -0.5))
    scores.set_yticks(y, [sentence_case(model_name(name)) for name in models.index])

    observed = models["observed"].iloc[0]
    coupling.axvline(observed, color=style.GREY, linewidth=0.8, linestyle="--")
    coupling.text(observed, -0.55, "observed", ha="center", va="bottom", fontsize=7.5, color=style.GREY)
    coupling.hlines(y, models["lower"], models["upper"], color=style.INK)
    coupling.plot(models["mean"], y, "o", color=style.INK, markersize=3.5)
    coupling.set_xlabel("Correlation of hit and false-alarm rates")
    coupling.xaxis.set_major_formatter(style.short_ticks(bounded=True))
    for ax, letter in ((scores, "a"), (coupling, "b")):
        ax.tick_params(axis="y", length=0)
        style.panel_letter(ax, letter)
    return figure
