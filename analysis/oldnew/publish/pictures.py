"""A figure as SVG, PNG and PDF. Drawing is slow, so matplotlib draws the first and Typst converts it."""

import base64
import io
import re
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import typst

if TYPE_CHECKING:
    from matplotlib.figure import Figure

STAMP_HEIGHT = 0.17  # inches
PIXELS_PER_INCH = 116.6  # so that a figure as wide as the PDF's page fills the site's column
# All but Latin, Greek, Cyrillic, Armenian and symbols.
OTHER_SCRIPT = re.compile("[^\x00-\u058f\u1d00-\u2bff]")
CONVERTED: tuple[Literal["png"], Literal["pdf"]] = ("png", "pdf")
ONE_IMAGE = b"#set page(width: auto, height: auto, margin: 0pt)\n#image(bytes(sys.inputs.svg))"


def pictures(figure: "Figure", *, stamp: str | None) -> dict[str, Any]:
    """The width in pixels, the SVG as text, and the other two in base 64."""
    from matplotlib import pyplot

    width, height = figure.get_size_inches()
    if stamp:
        # On a strip of its own above the figure, where it can cover nothing.
        look: dict[str, Any] = {"size": 7.5, "weight": "bold", "color": "#9A3412", "parse_math": False}
        figure.text(0.995, 1 + 0.03 / height, stamp, ha="right", va="bottom", in_layout=False, **look)
        height += STAMP_HEIGHT
    svg = _as_svg(figure, width, height)
    if foreign := set(OTHER_SCRIPT.findall(svg)):
        _leave_as_text(figure, _fonts_for(foreign))
        svg = _as_svg(figure, width, height)
    pyplot.close(figure)
    options: dict[str, Any] = {"font_paths": font_folders()} if foreign else {"ignore_system_fonts": True}
    encoded = {
        kind: base64.b64encode(
            typst.compile(ONE_IMAGE, format=kind, ppi=300, sys_inputs={"svg": svg}, **options)
        ).decode()
        for kind in CONVERTED
    }
    return {"width": round(width * PIXELS_PER_INCH), "svg": svg} | encoded


def font_folders() -> list[Path]:
    """Where the figures' own font lies, which the machine need not have."""
    from matplotlib import get_data_path

    return [Path(get_data_path(), "fonts", "ttf")]


def _as_svg(figure: "Figure", width: float, height: float) -> str:
    from matplotlib import rc_context
    from matplotlib.transforms import Bbox

    svg, frame = io.StringIO(), Bbox.from_bounds(0, 0, width, height)
    with rc_context({"svg.hashsalt": "oldnew", "svg.fonttype": "path"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        figure.savefig(svg, format="svg", dpi=220, bbox_inches=frame, metadata={"Date": None})
    return svg.getvalue()


def _leave_as_text(figure: "Figure", fonts: list[str]) -> None:
    """Matplotlib neither joins letters nor writes from right to left, as Typst and browsers do."""
    from matplotlib import rc_context
    from matplotlib.text import Text

    for label in figure.findobj(Text):
        if OTHER_SCRIPT.search(label.get_text()):
            label.set_fontfamily([*label.get_fontfamily(), *fonts, "sans-serif"])
            label.draw = rc_context({"svg.fonttype": "none"})(label.draw)  # type: ignore[method-assign]


def _fonts_for(characters: set[str]) -> list[str]:
    """Fonts of this machine that have these characters, so that the layout leaves room for them."""
    from matplotlib import font_manager

    names = []
    for path in [font_manager.findfont("DejaVu Sans"), *sorted(font_manager.findSystemFonts())]:
        try:
            font = font_manager.get_font(path)
            if found := {character for character in characters if font.get_char_index(ord(character))}:
                font_manager.fontManager.addfont(path)
                names.append(font.family_name)
                characters = characters - found
        except (OSError, RuntimeError):  # Matplotlib cannot use every font.
            continue
        if not characters:
            return names
    missing = "".join(sorted(characters))
    warnings.warn(f"No font on this machine has {missing}, so PNG and PDF files show boxes.", stacklevel=4)
    return names
