"""How the proactive effect goes with other measures of a participant, under several models."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure

from oldnew.figures import style
from oldnew.models.family import Parameter
from paper.diagrams.intervals import ROPE_KEY, draw_rows, keys, shade_rope

PREDICTORS = {
    "peak": "Peak over\npre-conditioning",
    "peak over both": "Peak over both\nother phases",
    "peak for CS-": "Peak for\nCS− pictures",
    "conditioning": "Conditioning\neffect",
}
METHODS = {
    "subtracted": "Liking subtracted",
    "held constant": "Liking held constant",
    "unadjusted": "No allowance",
}


@style.styled
def links_figure(links: pd.DataFrame, scales: Mapping[str, Parameter]) -> Figure:
    """`links` is indexed by model, predictor and method. `scales` has each model's parameter of memory."""
    figure = style.new_figure(3.1)
    axes = figure.subplots(1, len(scales), sharey=True, gridspec_kw={"wspace": 0.08})
    for ax, (model, scale) in zip(axes, scales.items(), strict=True):
        shade_rope(ax, scale.rope)
        draw_rows(ax, links.loc[model].rename_axis(["row", "kind"]).reset_index(), PREDICTORS, list(METHODS))
        ax.set(title=model, xlabel=f"Link ({scale.link.unit})")
    # The two scales are drawn so that their ROPEs are equally wide.
    in_ropes = [
        limit / scale.rope for ax, scale in zip(axes, scales.values(), strict=True) for limit in ax.get_xlim()
    ]
    for ax, scale in zip(axes, scales.values(), strict=True):
        ax.set_xlim(min(in_ropes) * scale.rope, max(in_ropes) * scale.rope)
    style.legend_below(figure, {**keys(METHODS), **ROPE_KEY})
    return figure
