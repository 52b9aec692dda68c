"""Figure 1: the course of the experiment, and the two-high-threshold tree."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch, PathPatch
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from oldnew.figures import style
from paper.diagrams.sketch import Point, arrow, canvas, write

SAFE, THREAT = style.CONDITIONS[:2]
ANIMALS, SHOCK = "🐱♞🐮🐭🐵", "⚡"
STAGE_WIDTH = 1.42


@style.styled
def experiment_figure(*, n_images: int, n_shocks: int, n_new: int) -> Figure:
    """The procedure above the decision tree.

    Parameters
    ----------
    n_images, n_shocks, n_new
        A category's images in one phase, the CS+ images that came with a shock, and a category's new images.
    """
    figure = style.new_figure(4.75, layout="none")
    ax = canvas(figure)
    each = f"{n_images} CS− and {n_images} CS+\n"
    stages = [
        (0.2, "Pre-conditioning", "🐱✂♞", "Animal or tool?", each + "no shocks"),
        (1.74, "Conditioning", "⚒🐮⚙", "Will a shock follow?", each + f"{n_shocks} CS+ with a shock"),
        (3.28, "Post-conditioning", "✎🐭⚖", "Animal or tool?", each + "no shocks"),
        (
            5.04,
            "Recognition test",
            "✂🐵🐮",
            "Old or new?",
            f"{6 * n_images} old and {2 * n_new} new\nunannounced",
        ),
    ]
    for left, *content in stages:
        _stage(ax, left, *content)
    _icon(ax, SHOCK, (2.01, 3.98), 0.18, THREAT)
    for start, end, day in [(0.2, 4.7, "Day 1: encoding"), (5.04, 6.46, "About 24 hours later")]:
        arrow(ax, (start, 4.44), (end, 4.44))
        write(ax, ((start + end) / 2, 4.56), day)
    for x, colour, role in [
        (1.35, SAFE, "CS−: the safe category"),
        (3.35, THREAT, "CS+: the threat category"),
    ]:
        _box(ax, (x, 2.56), 0.11, 0.11, edgecolor=colour, linewidth=1.5, rounding=0.02)
        write(ax, (x + 0.13, 2.56), role, ha="left", fontsize=7.5)

    _tree(
        ax,
        0.2,
        "Old\npicture",
        (r"$\rho_p$", r"$1-\rho_p$"),
        [("old", "hit"), ("old", "hit"), ("new", "miss")],
    )
    rejection = ("new", "correct\nrejection")
    branches = (r"$\rho_1\rho_2\rho_3$", r"$1-\rho_1\rho_2\rho_3$")
    _tree(ax, 3.36, "New\npicture", branches, [rejection, ("old", "false\nalarm"), rejection])
    for x, formula in [
        (1.6, r"$\Pr(\mathrm{hit}) = \rho_p + (1-\rho_p)\,\gamma$"),
        (4.85, r"$\Pr(\mathrm{false\ alarm}) = (1-\rho_1\rho_2\rho_3)\,\gamma$"),
    ]:
        write(ax, (x, 0.14), formula)
    for y, letter in [(4.63, "a"), (2.15, "b")]:
        write(ax, (0.08, y), letter, fontsize=11, fontweight="bold")
    return figure


def _stage(ax: Axes, left: float, name: str, images: str, question: str, numbers: str) -> None:
    middle = left + STAGE_WIDTH / 2
    _box(ax, (middle, 3.54), STAGE_WIDTH, 1.6, facecolor="#F3F3F3", edgecolor="none")
    write(ax, (middle, 4.18), name, fontweight="bold")
    for x, image in zip((middle - 0.44, middle, middle + 0.44), images, strict=True):
        _box(ax, (x, 3.68), 0.36, 0.36, edgecolor=SAFE if image in ANIMALS else THREAT, linewidth=1.5)
        _icon(ax, image, (x, 3.68), 0.25, style.INK)
    write(ax, (middle, 3.32), question, fontstyle="italic")
    write(ax, (middle, 2.99), numbers, fontsize=7.5)


def _tree(ax: Axes, left: float, item: str, branches: tuple[str, str], leaves: list[tuple[str, str]]) -> None:
    root, detected, uncertain = (left + 0.25, 1.4), (left + 1.25, 1.92), (left + 1.25, 0.88)
    _box(ax, root, 0.5, 0.38, facecolor="#F3F3F3")
    write(ax, root, item)
    for (x, y), state, chance in zip((detected, uncertain), ("Detected", "Uncertain"), branches, strict=True):
        _box(ax, (x, y), 0.68, 0.24)
        write(ax, (x, y), state)
        arrow(ax, (root[0] + 0.25, root[1]), (x - 0.34, y))
        write(ax, (left + 0.72, y + (y - root[1]) * -0.12), chance, ha="right")
    for source, y, (answer, outcome) in zip(
        (detected, uncertain, uncertain), (1.92, 1.2, 0.56), leaves, strict=True
    ):
        arrow(ax, (source[0] + 0.34, source[1]), (left + 2.05, y))
        write(ax, (left + 2.3, y), f"“{answer}”", fontweight="bold")
        write(ax, (left + 2.57, y), outcome, ha="left", fontsize=7, color=style.GREY)
    write(ax, (left + 1.79, 1.16), r"$\gamma$")
    write(ax, (left + 1.72, 0.6), r"$1-\gamma$")


def _box(
    ax: Axes, centre: Point, width: float, height: float, *, rounding: float = 0.05, **look: object
) -> None:
    corner = (centre[0] - width / 2, centre[1] - height / 2)
    box = FancyBboxPatch(corner, width, height, f"round,pad=0,rounding_size={rounding}")
    box.update({"facecolor": "white", "edgecolor": style.INK} | look)
    ax.add_patch(box)


def _icon(ax: Axes, glyph: str, centre: Point, size: float, colour: str) -> None:
    """A pictogram of DejaVu Sans as an outline, so that no viewer replaces it with an emoji."""
    outline = TextPath((0, 0), glyph, size=100)
    bounds = outline.get_extents()
    place = Affine2D().translate(*-bounds.get_points().mean(axis=0)).scale(size / max(bounds.size))
    ax.add_patch(PathPatch(place.translate(*centre).transform_path(outline), facecolor=colour, linewidth=0))
