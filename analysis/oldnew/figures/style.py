"""The one look of every figure, applied without touching matplotlib's global state."""

import functools
import io
import math
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import cycle
from typing import Any, ParamSpec, TypeVar

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure, SubFigure
from matplotlib.font_manager import get_font_names
from matplotlib.rcsetup import cycler
from matplotlib.ticker import FixedLocator, FuncFormatter, NullLocator, StrMethodFormatter
from rich.cells import cell_len

TEXT_WIDTH = 6.5  # inches
LETTER_WIDTH = 0.062  # inches, of an average letter in a label

INK, GREY, LIGHT = "#222222", "#767676", "#E6E6E6"

# Okabe and Ito's and Paul Tol's colours. No palette borrows the blue of CS- or the vermilion of CS+.
CONDITIONS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
STUDIES = ("#332288", "#44AA99", "#DDAA33", "#AA4499", "#117733", "#88CCEE", "#882255", "#999933")
SUBGROUPS = ("#762A83", "#5AAE61", "#DDAA33", "#555555", "#C2A5CF", "#00441B")
MODELS = ("#222222", "#44AA99", "#CC6677", "#DDAA33", "#332288")
MARKERS = ("o", "D", "s", "^", "v", "P", "X")
DASHES = ("-", "--", ":", "-.")
DIVERGING, SEQUENTIAL = "BrBG_r", "cividis"

# What Linux, macOS and Windows have for the scripts that DejaVu lacks.
FALLBACK_FONTS = (
    *("Noto Sans CJK JP", "Droid Sans Fallback", "Noto Sans Devanagari", "Noto Sans Thai"),
    *("Arial Unicode MS", "Hiragino Sans", "Microsoft YaHei", "Malgun Gothic", "Nirmala UI"),
)

RC: dict[Any, Any] = {
    "font.family": ["DejaVu Sans", *filter(set(get_font_names()).__contains__, FALLBACK_FONTS)],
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


def fitted(text: object, inches: float, lines: int = 2) -> str:
    """A `label` on so many lines of this width. One that is too long loses its middle, as like labels differ at an end.

    Examples
    --------
    >>> fitted("a very long name for condition 12", 0.8, lines=1)
    'a very…on 12'
    """
    whole = " ".join(label(text).split())
    # Chinese, Japanese and Korean letters are twice as wide.
    width = max(4, int(inches / LETTER_WIDTH * len(whole) / max(cell_len(whole), 1)))
    kept = min(len(whole), width * lines)
    while True:
        short = (
            whole if kept == len(whole) else f"{whole[: kept // 2]}…{whole[len(whole) - (kept - 1) // 2 :]}"
        )
        if len(wrapped := textwrap.wrap(short, width)) <= lines:
            return "\n".join(wrapped)
        kept -= 1


def cell_label(levels: Iterable[str], inches: float, lines: int = 1) -> str:
    """Levels between commas. The longest are shortened first, and each on its own, so that none is lost."""
    named = list(filter(None, levels))
    room = inches * (1 if lines == 1 else 0.8 * lines) / LETTER_WIDTH - 2 * len(named)
    longest = max(map(cell_len, named), default=0)
    while longest > 4 and sum(min(cell_len(name), longest) for name in named) > room:
        longest -= 1
    return fitted(
        ", ".join(fitted(name, (longest + 0.5) * LETTER_WIDTH, 1) for name in named), inches, lines + 1
    )


def level_ticks(ax: Axes, positions: Sequence[float], cells: Sequence[Sequence[str]], inches: float) -> None:
    """Name the cells along an x axis of this width: across if there is room, or else slanting, and not all."""
    room, names = inches / len(cells), [", ".join(levels) for levels in cells]
    longest = max((cell_len(word) for name in names for word in name.replace("-", "- ").split()), default=0)
    whole = room >= (longest + 1) * LETTER_WIDTH and 2 * room >= max(map(cell_len, names)) * LETTER_WIDTH
    if whole or room >= 0.7:
        ax.set_xticks(positions, [cell_label(levels, room, 3) for levels in cells])
    else:
        every = math.ceil(0.14 / room)
        slanting = [cell_label(levels, 1.4) for levels in cells[::every]]
        ax.set_xticks(positions[::every], slanting, rotation=50, ha="right", rotation_mode="anchor")


def legend_below(panel: Figure | SubFigure, keys: Mapping[str, Artist], **options: Any) -> None:
    """A legend under a figure, in as many columns as its labels leave room for."""
    inches = panel.bbox.width / panel.dpi
    names = [fitted(name, min(2.4, inches - 0.6)) for name in keys]
    widest = max(cell_len(line) for name in names for line in [*name.splitlines(), ""]) * LETTER_WIDTH + 0.4
    rows = math.ceil(len(names) / max(1, int(inches / widest)))
    panel.legend(
        list(keys.values()), names, loc="outside lower center", ncols=math.ceil(len(names) / rows), **options
    )


def panels(panel: Figure | SubFigure, count: int, columns: int, **options: Any) -> list[Axes]:
    """So many axes, row by row."""
    spaces = {"wspace": 0.06, "hspace": 0.08}
    axes = list(
        panel.subplots(math.ceil(count / columns), columns, squeeze=False, gridspec_kw=spaces, **options).flat
    )
    for spare in axes[count:]:
        spare.set_axis_off()
    return axes[:count]


def grid_shape(count: int, most_columns: int) -> tuple[int, int]:
    """The fewest rows for so many panels, and the columns that fill them most evenly.

    Examples
    --------
    >>> grid_shape(4, 3)
    (2, 2)
    """
    rows = math.ceil(count / most_columns)
    return rows, math.ceil(count / rows)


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
