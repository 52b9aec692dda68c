"""The three CS+ advantages in other labs' samples, and along real skin conductance."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from oldnew.figures import style
from paper.data.other_samples import ANY_OLD, SURELY_OLD
from paper.diagrams.intervals import (
    EFFECT_NAMES,
    ROPE_KEY,
    band_keys,
    draw_band,
    draw_rows,
    keys,
    shade_rope,
)

CUTS = {ANY_OLD: "Any “old” answer", SURELY_OLD: "Confident “old” answers"}
PUBLISHED: dict = {"color": style.MODELS[2], "marker": "s", "markersize": 4, "linestyle": ""}


@style.styled
def replication_figure(effects: pd.DataFrame, pooled: Mapping[str, float], rope: float) -> Figure:
    """The model's estimates above, and d_z below, where the retroactive effect's `pooled` values join them."""
    sizes = effects.groupby("sample", sort=False)["n"].max()
    samples = {str(name): f"{name} ({n})" for name, n in sizes.items()}
    figure = style.new_figure(4.7)
    heights = [len(samples), len(samples) + len(pooled)]
    above, below = figure.subplots(2, len(EFFECT_NAMES), sharex="row", sharey="row", height_ratios=heights)
    for model, classical, (phase, effect) in zip(above, below, EFFECT_NAMES.items(), strict=True):
        own = effects[effects["phase"] == phase].rename(columns={"sample": "row", "cut": "kind"})
        shade_rope(model, rope)
        draw_rows(model, own, samples, list(CUTS))
        model.set(title=effect, xlabel="CS+ advantage (log-odds)")
        as_d_z = own.assign(mean=own["d_z"], lower=own["d_z_lower"], upper=own["d_z_upper"])
        draw_rows(classical, as_d_z, samples | {name: name for name in pooled}, list(CUTS))
        classical.set_xlabel("CS+ advantage ($d_z$)", parse_math=True)
    below[0].plot(list(pooled.values()), range(len(samples), heights[1]), **PUBLISHED)
    for ax, letter in ((above[0], "a"), (below[0], "b")):
        style.panel_letter(ax, letter)
    style.legend_below(figure, {**keys(CUTS), "As published": Line2D([], [], **PUBLISHED), **ROPE_KEY})
    return figure


@style.styled
def arousal_figure(curves: pd.DataFrame, rope: float) -> Figure:
    """The `curves` of the three CS+ advantages, in the order of the phases."""
    figure = style.new_figure(2.4)
    axes = figure.subplots(1, len(EFFECT_NAMES), sharex=True, sharey=True)
    by_phase = curves.groupby("weight", sort=False)
    for ax, effect, (_, curve) in zip(axes, EFFECT_NAMES.values(), by_phase, strict=True):
        draw_band(ax, curve, rope)
        ax.set_title(effect)
    axes[0].set_ylabel("CS+ advantage (log-odds)")
    axes[1].set_xlabel("Differential response in Hennings et al. (CS+ less CS−, square-root scale)")
    style.legend_below(figure, band_keys())
    return figure
