"""What the diagrams share: a blank sheet measured in inches, text and arrows."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch

from oldnew.figures import style

Point = tuple[float, float]


def canvas(figure: Figure) -> Axes:
    ax = figure.add_axes((0, 0, 1, 1), xlim=(0, figure.get_figwidth()), ylim=(0, figure.get_figheight()))
    ax.set_axis_off()
    return ax


def write(ax: Axes, place: Point, text: str, **look: Any) -> None:
    """Centred text, which may hold formulas: never pass a user's label."""
    look = {"ha": "center", "va": "center", "linespacing": 1.35, **look}
    ax.text(*place, text, parse_math=True, **look)


def arrow(ax: Axes, start: Point, end: Point, **look: Any) -> None:
    look = {"color": style.INK, "linewidth": 0.7, "shrinkA": 0, "shrinkB": 0, **look}
    ax.add_patch(FancyArrowPatch(start, end, arrowstyle="-|>", mutation_scale=7, **look))
