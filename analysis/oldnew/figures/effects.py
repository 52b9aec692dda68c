"""A forest plot of every main effect, interaction and slope."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from oldnew.figures import style
from oldnew.models.structure import Structure
from oldnew.present.wording import curly, parameter_in
from oldnew.results.decisions import USUAL

LABEL_WIDTH, LINE_HEIGHT, MARGIN = 2.7, 0.125, 0.06  # inches
PERSON: dict = {
    "color": style.GREY,
    "marker": "|",
    "markersize": 3.5,
    "markeredgewidth": 0.5,
    "linestyle": "",
}


@style.styled
def effects_figure(
    effects: pd.DataFrame,
    structure: Structure,
    *,
    people: pd.DataFrame | None = None,
    interval: float | None = None,
    rope: float | None = None,
) -> Figure:
    """A panel for each parameter of a fit's `effects()`, which had this `interval` and `rope`.

    A slope is drawn per SD of its predictor, where the ROPE applies. `people` are from `participant_effects`.
    """
    rules, table = USUAL.changed(interval, rope), _per_sd(effects, structure)
    table["label"] = list(map(_label, table["name"]))
    table["height"] = LINE_HEIGHT * (1.8 + 0.8 * table["label"].str.count("\n"))
    table["y"] = table.groupby("parameter")["height"].cumsum() - table["height"] / 2
    heights = table.groupby("parameter", sort=False)["height"].sum() + MARGIN
    figure = style.new_figure(0.35 + (heights + 0.65).sum())
    axes = figure.subplots(len(heights), squeeze=False, height_ratios=list(heights))[:, 0]
    theirs = None if people is None or people.empty else _per_sd(people, structure)
    first_in_unit: dict[str, Axes] = {}
    for ax, (name, rows) in zip(axes, table.groupby("parameter", sort=False), strict=True):
        parameter = structure.parameters[str(name)]
        ax.sharex(first_in_unit.setdefault(parameter.link.unit, ax))
        ax.axvspan(-rules.rope_of(parameter), rules.rope_of(parameter), color=style.LIGHT, linewidth=0)
        _draw_rows(ax, rows, theirs)
        direction = f"; higher: {curly(parameter.higher)}" if parameter.higher else ""
        ax.set_title(
            style.fitted(parameter_in(structure.model, parameter.name), 3, 1), loc="left", fontweight="bold"
        )
        ax.set_xlabel(f"Effect ({parameter.link.unit}{direction})")
    keys = {
        f"Mean and {100 * rules.interval:g}% HDI": Line2D([], [], color=style.INK, marker="o", markersize=4)
    }
    others = {"ROPE": Patch(color=style.LIGHT)} | (
        {} if theirs is None else {"A participant": Line2D([], [], **PERSON)}
    )
    style.legend_below(figure, keys | others)
    return figure


def _per_sd(table: pd.DataFrame, structure: Structure) -> pd.DataFrame:
    """With each row's `name`."""
    slopes = [
        [name for name in structure.standards if f"per unit of {name}" in text.split(" × ")]
        for text in table["contrast"]
    ]
    sizes = table.filter(["mean", "lower", "upper"]).mul([structure.sd_of(names) for names in slopes], axis=0)
    names = [
        contrast.replace("per unit of ", "per SD of ")
        if own
        else contrast
        if ":" in term
        else f"{term}: {contrast}"
        for term, contrast, own in zip(table["term"], table["contrast"], slopes, strict=True)
    ]
    return table.assign(**sizes, name=names)


def _label(name: str) -> str:
    """A long interaction has a line for each of its contrasts."""
    parts = name.split(" × ")
    if len(parts) == 1 or len(name) * style.LETTER_WIDTH < LABEL_WIDTH:
        return style.fitted(name, LABEL_WIDTH)
    return "\n× ".join(style.fitted(part, LABEL_WIDTH, 1) for part in parts)


def _draw_rows(ax: Axes, rows: pd.DataFrame, people: pd.DataFrame | None) -> None:
    ax.axvline(0, color=style.GREY, linewidth=0.6)
    ax.hlines(rows["y"], rows["lower"], rows["upper"], color=style.INK, linewidth=1.3)
    ax.plot(rows["mean"], rows["y"], "o", color=style.INK, markersize=4)
    if people is not None:
        theirs = people.merge(rows[["parameter", "term", "contrast", "y"]])
        ax.plot(theirs["mean"], theirs["y"] + 0.07, alpha=0.5, rasterized=len(theirs) > 500, **PERSON)
    ax.set_yticks(rows["y"], rows["label"])
    ax.set_ylim(rows["height"].sum() + MARGIN, 0)
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
