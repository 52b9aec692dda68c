"""Figures S1 to S4: each model's variables, and which depends on which."""

from dataclasses import dataclass, replace
from typing import Literal

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Patch, Rectangle

from oldnew.figures import style
from paper.diagrams.sketch import arrow, canvas, write

Variant = Literal["2ht", "gp", "1ht", "sdt"]

RADIUS = 0.185
MIDDLE = style.TEXT_WIDTH / 2
LINES = {"": "solid", "baseline": (0, (4, 2)), "mixture": (0, (1, 1.5))}


@dataclass(frozen=True)
class Node:
    """A variable, `x` inches right of the middle of the page; `only` names the one model that has it."""

    symbol: str
    x: float
    y: float
    parents: tuple[str, ...] = ()
    observed: bool = False
    discrete: bool = False
    computed: bool = False
    only: str = ""


def graph(variant: Variant) -> dict[str, Node]:
    """The variables of a model by name, those of memory on the left and those of bias on the right."""
    memory, bias = ("d'", r"\lambda") if variant == "sdt" else (r"\rho", r"\gamma")
    nodes = _side("memory", -1, r"\beta", memory, "c", "old") | _side("bias", 1, r"\alpha", bias, "d", "new")

    def depends(child: str, *parents: str) -> None:
        nodes[child] = replace(nodes[child], parents=parents)

    depends("memory.theta", "memory.cell", "bias.cell")
    if variant in ("2ht", "gp"):
        depends("bias.theta", "bias.cell", "memory.cell")
    if variant == "2ht":
        nodes["memory.correlation"] = replace(nodes["memory.correlation"], only="baseline")
        nodes["share"] = Node(r"\phi", -2.65, 3.2, only="mixture")
        nodes["subgroup"] = Node("z_i", -1.5, 3.2, ("share",), discrete=True, only="mixture")
        depends("memory.weights", "memory.mean", "memory.covariance", "subgroup")
    if variant == "gp":
        for name in ("mean", "sd", "correlation", "covariance"):
            del nodes[f"memory.{name}"]
        nodes["length"] = Node(r"\ell", -1.8, 4.6)
        nodes["amplitude"] = Node(r"\tau_{\mathrm{gp}}", -1.2, 4.6)
        nodes["covariate"] = Node("x_i", -1.5, 3.2, observed=True)
        nodes["curve"] = Node("f", -1.5, 3.95, ("length", "amplitude"))
        nodes["noise"] = Node(r"\sigma_{\mathrm{gp}}", -0.65, 3.95)
        depends("memory.weights", "curve", "covariate", "noise")
    return nodes


@style.styled
def graphical_model(variant: Variant) -> Figure:
    """The graph of the 2HT model with its mixture (S1), its GP (S2), the 1HT (S3) or the SDT model (S4)."""
    figure = style.new_figure(4.85, layout="none")
    ax = canvas(figure)
    _plate(ax, -1.93, 1.93, 0.42, 3.5, "participant $i$")
    for sign, cells in [(-1, "old cell $c$"), (1, "new cell $d$")]:
        _plate(ax, sign * 0.22, sign * 1.83, 0.64, 2.78, cells)
        _plate(ax, sign * 2.02, sign * 2.62, 2.08, 2.78, "study $s$")

    nodes = graph(variant)
    outlines = {name: _draw_node(ax, node) for name, node in nodes.items()}
    for name, node in nodes.items():
        for parent in node.parents:
            ends = [(MIDDLE + end.x, end.y) for end in (nodes[parent], node)]
            colour = style.GREY if nodes[parent].only else style.INK
            arrow(ax, *ends, patchA=outlines[parent], patchB=outlines[name], shrinkB=1, color=colour)

    key = {
        "estimated": Node("", 0, 0),
        "computed": Node("", 0, 0, computed=True),
        "observed": Node("", 0, 0, observed=True),
        "discrete": Node("", 0, 0, discrete=True),
    } | {f"{node.only} only": Node("", 0, 0, only=node.only) for node in nodes.values() if node.only}
    widths = {meaning: 0.42 + 0.055 * len(meaning) for meaning in key}
    x = 0.2 - sum(widths.values()) / 2
    for meaning, node in key.items():
        _draw_node(ax, replace(node, x=x, y=0.16), radius=0.075)
        write(ax, (MIDDLE + x + 0.13, 0.16), meaning, ha="left", fontsize=7.5)
        x += widths[meaning]
    return figure


def _side(part: str, sign: int, weight: str, cell: str, index: str, status: str) -> dict[str, Node]:
    of_weight, of_cell = f"^{{({weight})}}", f"_{{i{index}}}"
    of_answers = rf"{of_cell}^{{\mathrm{{{status}}}}}"
    nodes = {
        "sd": Node(rf"\tau{of_weight}", 0.95, 4.6),
        "correlation": Node(rf"R{of_weight}", 0.35, 4.6),
        "covariance": Node(rf"\Sigma{of_weight}", 0.65, 3.95, ("sd", "correlation"), computed=True),
        "mean": Node(rf"\mu{of_weight}", 1.5, 3.95),
        "weights": Node(f"{weight}_i", 0.65, 3.2, ("mean", "covariance")),
        "study_sd": Node(rf"\omega{of_weight}", 3.0, 2.5),
        "study": Node(f"u_s{of_weight}", 2.32, 2.5, ("study_sd",)),
        "category": Node(rf"\eta^{{({cell})}}", 2.32, 1.72),
        "code": Node(f"w{of_cell}", 1.35, 1.65, observed=True, discrete=True),
        "cell": Node(cell + of_cell, 0.65, 2.5, ("weights", "study", "category", "code"), computed=True),
        "theta": Node(rf"\theta{of_answers}", 0.65, 1.78, ("cell",), computed=True),
        "trials": Node(f"n{of_answers}", 1.35, 1.07, observed=True, discrete=True),
        "answers": Node(f"y{of_answers}", 0.65, 1.07, ("theta", "trials"), observed=True, discrete=True),
    }
    return {
        f"{part}.{name}": replace(node, x=sign * node.x, parents=tuple(f"{part}.{p}" for p in node.parents))
        for name, node in nodes.items()
    }


def _draw_node(ax: Axes, node: Node, *, radius: float = RADIUS) -> Patch:
    x, y, half = MIDDLE + node.x, node.y, 0.92 * radius
    outline = Rectangle((x - half, y - half), 2 * half, 2 * half) if node.discrete else Circle((x, y), radius)
    fill = "#D4D4D4" if node.observed else "white"
    outline.set(facecolor=fill, edgecolor=style.INK, linewidth=0.8, linestyle=LINES[node.only])
    ax.add_patch(outline)
    if node.computed:
        ax.add_patch(Circle((x, y), radius - 0.025, fill=False, edgecolor=style.INK, linewidth=0.5))
    if node.symbol:
        write(ax, (x, y), f"${node.symbol}$", fontsize=8.5)
    return outline


def _plate(ax: Axes, inner: float, outer: float, bottom: float, top: float, repeats: str) -> None:
    left, right = sorted((MIDDLE + inner, MIDDLE + outer))
    ax.add_patch(Rectangle((left, bottom), right - left, top - bottom, fill=False, edgecolor=style.GREY))
    write(ax, ((left + right) / 2, bottom + 0.105), repeats, fontsize=7, color=style.GREY)
