"""Where the cells of any design stand in a panel, and their estimates with the participants beside them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from oldnew.figures import style
from oldnew.models.family import Parameter
from oldnew.present.notation import sentence_case
from oldnew.present.wording import curly, quantity_name

GOLDEN = 0.6180339887
# Phases run along an axis, and groups and rating scales are different people.
UNCOLOURED = ("phase", "group", "scale")


@dataclass(frozen=True)
class Arrangement:
    """The `levels` of one factor get the colours, and each combination of the `others` a slot along the axis."""

    factor: str
    levels: list[str]
    others: list[str]
    slots: list[tuple[str, ...]]

    @classmethod
    def of(cls, labels: pd.DataFrame) -> Self:
        """From a column for each factor. The colours go to condition, or else to the last that may have them."""
        varied = [name for name in labels if labels[name].nunique() > 1]
        few = [name for name in varied if labels[name].nunique() <= len(style.CONDITIONS)]
        few = [name for name in few if name not in UNCOLOURED]
        factor = "condition" if "condition" in few else few[-1] if few else ""
        others = [name for name in varied if name != factor]
        slots = list(dict.fromkeys(map(tuple, labels[others].to_numpy())))
        return cls(factor, list(labels[factor].unique()) if factor else [""], others, slots)

    def level_of(self, rows: pd.DataFrame) -> np.ndarray:
        return (
            rows[self.factor].map(self.levels.index).to_numpy(int)
            if self.factor
            else np.zeros(len(rows), int)
        )

    def slot_of(self, rows: pd.DataFrame) -> np.ndarray:
        places = {slot: place for place, slot in enumerate(self.slots)}
        return np.array([places[slot] for slot in map(tuple, rows[self.others].to_numpy())], int)

    @property
    def step(self) -> float:
        """The distance between two levels in a slot, which is one wide."""
        return (1 if len(self.slots) == 1 else 0.8) / len(self.levels)

    def x(self, rows: pd.DataFrame) -> np.ndarray:
        return self.slot_of(rows) + (self.level_of(rows) - (len(self.levels) - 1) / 2) * self.step

    def look(self, level: int) -> dict[str, Any]:
        colour = style.CONDITIONS[level] if self.factor else style.INK
        return {"color": colour, "marker": style.MARKERS[level], "markersize": 3.2 if level else 3.8}

    def keys(self) -> dict[str, Line2D]:
        """For a legend."""
        return {name: Line2D([], [], **self.look(level)) for level, name in enumerate(self.levels) if name}

    @property
    def needs_legend(self) -> bool:
        """In a single slot, the axis names the levels."""
        return bool(self.factor and self.others)

    def label_axis(self, ax: Axes, inches: float) -> None:
        if self.others:
            style.level_ticks(ax, range(len(self.slots)), self.slots, inches)
        elif self.factor:
            levels = pd.DataFrame({self.factor: self.levels})
            style.level_ticks(ax, list(self.x(levels)), levels.to_numpy().tolist(), inches)
        else:
            ax.set_xticks([])
        title = sentence_case(", ".join(self.others or [self.factor]))
        ax.set(xlim=(-0.5, len(self.slots) - 0.5), xlabel=style.fitted(title, inches))


def factor_columns(summary: pd.DataFrame) -> list[str]:
    """Those of a summary, or of the participants' estimates, but for `group`."""
    return [name for name in summary.loc[:, "quantity":"mean"].columns[1:-1] if name != "group"]


def varied_within(rows: pd.DataFrame) -> list[str]:
    """The factors in which the rows of one group differ."""
    first = rows[rows["group"] == rows["group"].iloc[0]]
    return [name for name in factor_columns(rows) if first[name].nunique() > 1]


def draw_estimates(ax: Axes, rows: pd.DataFrame, x: np.ndarray, arrangement: Arrangement) -> None:
    levels = arrangement.level_of(rows)
    for level in np.unique(levels):
        own, at, look = rows[levels == level], x[levels == level], arrangement.look(level)
        ax.vlines(at, own["lower"], own["upper"], color=look["color"], linewidth=1.3, zorder=3)
        ax.plot(at, own["mean"], linestyle="", zorder=4, **look)


def draw_people(
    ax: Axes, people: pd.DataFrame, x: np.ndarray, arrangement: Arrangement, inches: float
) -> None:
    """Faint dots in a strip to the right of each interval, which they would otherwise hide. `inches` is the axis."""
    if people.empty:
        return
    crowd, order = people["participant"].nunique(), pd.factorize(people["participant"])[0]
    colours = [arrangement.look(level)["color"] for level in arrangement.level_of(people)]
    beside = x + min(arrangement.step, 0.45 * len(arrangement.slots) / inches) * (
        0.17 + 0.3 * (order * GOLDEN % 1)
    )
    faint = {
        "s": np.clip(400 / crowd, 2, 7),
        "alpha": np.clip(5 / crowd**0.5 / 2, 0.1, 0.45),
        "linewidths": 0,
    }
    ax.scatter(beside, people["mean"], c=colours, rasterized=len(people) > 500, zorder=2, **faint)


def axis_title(parameter: Parameter, quantities: Sequence[str], inches: float = 1.7) -> str:
    """A parameter's name among the summary's `quantities`, and for a bias which way it points."""
    # Only a tree's parameters have a mean over people, and their names are the user's.
    name = quantity_name(
        parameter.quantity, verbatim=f"{parameter.quantity}_over_people" in quantities, beside=quantities
    )
    name = style.fitted(f"{name} (probability)" if parameter.link.probability else name, inches)
    return f"{name}\nhigher: {curly(parameter.higher)}" if parameter.higher else name


def group_title(group: str, inches: float) -> str:
    return style.fitted(sentence_case(group) if group.startswith("subgroup ") else group, 0.85 * inches)
