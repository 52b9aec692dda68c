"""The correlations of participants' memory weights, as the lower half of a matrix."""

import textwrap

import pandas as pd
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure, SubFigure
from matplotlib.patches import Rectangle

from oldnew.figures import style
from oldnew.present.notation import number

# Beyond so many weights, a cell has no room for its interval.
MOST_WEIGHTS_WITH_INTERVALS = 10
NAME_WIDTH = 0.9  # inches


@style.styled
def draw_correlations(panel: Figure | SubFigure, correlations: pd.DataFrame) -> None:
    """Draw the table of `correlation_table`, in bold where an interval excludes zero.

    The weights are named on the diagonal, so each name heads a column and ends a row.
    """
    names = list(dict.fromkeys([*correlations["weight"], *correlations["other_weight"]]))
    ax, colours = panel.subplots(), ScalarMappable(Normalize(-1, 1), style.DIVERGING)
    for pair in correlations.to_dict("records"):
        x, y = names.index(pair["weight"]), names.index(pair["other_weight"])
        fill = colours.to_rgba(pair["mean"])
        ax.add_patch(Rectangle((x, y), 1, 1, facecolor=fill, edgecolor="white", linewidth=1.2))
        mean, lower, upper = (number(pair[name], bounded=True) for name in ("mean", "lower", "upper"))
        look: dict = {
            "ha": "center",
            "va": "center",
            "color": "white" if abs(pair["mean"]) > 0.62 else style.INK,
        }
        weight = "bold" if pair["lower"] * pair["upper"] > 0 else "normal"
        if len(names) > MOST_WEIGHTS_WITH_INTERVALS:
            ax.text(x + 0.5, y + 0.5, mean, fontsize=6.5, fontweight=weight, **look)
        else:
            ax.text(x + 0.5, y + 0.36, mean, fontsize=8, fontweight=weight, **look)
            ax.text(x + 0.5, y + 0.68, f"{lower},\u2009{upper}", fontsize=6, **look)
    for position, name in enumerate(names):
        ax.text(position + 0.08, position + 0.55, _wrapped(name), fontsize=7, va="center", in_layout=False)
    cell_width = (panel.bbox.width / panel.dpi - NAME_WIDTH - 0.1) / (len(names) - 1)
    ax.set(xlim=(0, len(names) - 1 + NAME_WIDTH / cell_width), ylim=(len(names), 0))
    ax.set_axis_off()
    if len(names) > 4:
        place = ax.inset_axes((0.64, 0.88, 0.3, 0.025))
        key = panel.colorbar(colours, cax=place, orientation="horizontal", ticks=[-1, 0, 1])
        key.ax.set_title("Correlation", fontsize=7.5, pad=3)
        key.ax.spines[:].set_visible(False)


def _wrapped(name: str) -> str:
    text = "overall memory" if name == "memory" else style.label(name)
    return textwrap.fill(text, 17, break_on_hyphens=False, max_lines=3, placeholder="…")
