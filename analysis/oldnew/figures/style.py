"""The one look of every figure, applied without touching matplotlib's global state."""

import functools
import io
from collections.abc import Callable, Iterable, Sequence
from itertools import cycle
from typing import Any, ParamSpec, TypeVar

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure, SubFigure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import FixedLocator, FuncFormatter, NullLocator, StrMethodFormatter

TEXT_WIDTH = 6.5  # inches

INK, GREY, LIGHT = "#222222", "#767676", "#E6E6E6"

# Okabe and Ito's and Paul Tol's colours. No palette borrows the blue of CS- or the vermilion of CS+.
CONDITIONS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
STUDIES = ("#332288", "#44AA99", "#DDAA33", "#AA4499", "#117733", "#88CCEE", "#882255", "#999933")
SUBGROUPS = ("#762A83", "#5AAE61", "#DDAA33", "#555555", "#C2A5CF", "#00441B")
MODELS = ("#222222", "#44AA99", "#CC6677", "#DDAA33", "#332288")
MARKERS = ("o", "D", "s", "^", "v", "P", "X")
DASHES = ("-", "--", ":", "-.")
DIVERGING, SEQUENTIAL = "BrBG_r", "cividis"

RC: dict[Any, Any] = {
    "font.family": "DejaVu Sans",
    "font.size": 8,
    "mathtext.fontset": "dejavusans",
    # A lab's label may hold dollar signs. Our own formulas pass parse_math=True.
    "text.parse_math": False,
    "text.color": INK,
    "axes.titlesize": 8.5,
    "axes.labelsize": 8,
    "axes.labelcolor": INK,
    "axes.edgecolor": INK,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.facecolor": "white",
    "axes.formatter.useoffset": False,
    "axes.prop_cycle": cycler(color=MODELS),
    "grid.color": LIGHT,
    "grid.linewidth": 0.5,
    "lines.linewidth": 1.2,
    "lines.markersize": 4.5,
    "patch.linewidth": 0.6,
    "legend.frameon": False,
    "legend.fontsize": 7.5,
    "legend.title_fontsize": 7.5,
    "legend.handlelength": 1.4,
    "legend.handletextpad": 0.5,
    "legend.columnspacing": 1.4,
    "figure.titlesize": 8.5,
    "figure.labelsize": 8,
    "figure.facecolor": "white",
    "image.cmap": SEQUENTIAL,
    "savefig.dpi": 220,
    "savefig.facecolor": "white",
    "svg.hashsalt": "oldnew",
    "pdf.fonttype": 42,
} | {
    f"{axis}.{name}": value
    for axis in ("xtick", "ytick")
    for name, value in {"labelsize": 7.5, "color": INK, "major.size": 2.5, "major.width": 0.6}.items()
}

P = ParamSpec("P")
T = TypeVar("T")


def styled(draw: Callable[P, T]) -> Callable[P, T]:
    """Run a drawing function under the house style. Every function that makes a figure wears this."""

    @functools.wraps(draw)
    def within_style(*args: P.args, **kwargs: P.kwargs) -> T:
        with mpl.rc_context(RC):
            return draw(*args, **kwargs)

    return within_style


class StyledFigure(Figure):
    """A figure that keeps the style when it is rendered, which is when matplotlib makes its ticks."""

    draw = styled(Figure.draw)
    savefig = styled(Figure.savefig)

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


@styled
def new_figure(height: float, *, width: float = TEXT_WIDTH, layout: Any = "constrained") -> Figure:
    """An empty figure, in inches, that pyplot does not know and so need not close.

    Examples
    --------
    >>> left, right = new_figure(2.5).subplots(1, 2)
    """
    figure = StyledFigure(figsize=(width, height), layout=layout)
    FigureCanvasAgg(figure)
    return figure


def colours(levels: Iterable[T], palette: Sequence[str] = CONDITIONS) -> dict[T, str]:
    """A colour (or marker) for each level, by position: the reference condition is always blue.

    Examples
    --------
    >>> colours(["CS-", "CS+"])
    {'CS-': '#0072B2', 'CS+': '#D55E00'}
    """
    return dict(zip(levels, cycle(palette), strict=False))


def label(text: object) -> str:
    """A level as it is printed, with a real minus in "CS-"."""
    return str(text).replace("CS-", "CS−")


def cell_label(status: str, phase: str, condition: str) -> str:
    return label(", ".join(filter(None, [condition, phase if status == "old" else "new"])) or "old")


@styled
def panel_letter(panel: Axes | SubFigure, letter: str) -> None:
    """Put a bold letter at the top left of a panel."""
    if isinstance(panel, Axes):
        panel.set_title(letter, loc="left", fontsize=11, fontweight="bold")
    else:
        panel.text(0.005, 0.995, letter, fontsize=11, fontweight="bold", va="top")


def same_ylim(axes: Sequence[Axes]) -> None:
    """Widen the vertical limits of axes in different subfigures until they agree."""
    limits = [limit for ax in axes for limit in ax.get_ylim()]
    for ax in axes:
        ax.set_ylim(min(limits), max(limits))


def log_ticks(axis: Axis, ticks: Sequence[float]) -> None:
    """Label a logarithmic axis with plain numbers; matplotlib's own labels there are formulas."""
    axis.set_major_locator(FixedLocator(ticks))
    axis.set_major_formatter(StrMethodFormatter("{x:,g}"))
    axis.set_minor_locator(NullLocator())


def short_ticks(*, bounded: bool) -> FuncFormatter:
    """No trailing zeros, and no leading one for a quantity that is `bounded` by 1."""

    def tick(value: float, position: int) -> str:
        text = f"{round(value, 6) + 0:g}".replace("-", "−")
        return text.replace("0.", ".") if bounded else text

    return FuncFormatter(tick)
