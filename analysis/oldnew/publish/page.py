"""What a chapter's cells hand to its prose, and to later chapters.

In a build each call emits one hidden output, which the builder collects. In JupyterLab, figures and
tables appear under their cell, and everything else is silent.
"""

import dataclasses
import io
import json
import os
import re
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
from IPython.display import display

from oldnew.errors import InputError
from oldnew.publish.cells import Verbatim, as_csv, describe_table
from oldnew.publish.notebook import as_html
from oldnew.publish.protocol import CONTEXT_VARIABLE, MIME_TYPE, RECORDS_FILE, Record

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FILE_NAME = re.compile(r"[a-z0-9][a-z0-9_-]*")
NOT_A_NUMBER = re.compile(r"(?<![\w-])[-−+]?nan\b|<NA>")
STAMP_HEIGHT = 0.17  # inches


class Page:
    """The results that one chapter shows.

    Examples
    --------
    >>> page = Page()
    >>> page.text(participants=285, odds_ratio=f"{1.5213:.2f}")
    """

    def __init__(self) -> None:
        context = os.environ.get(CONTEXT_VARIABLE)
        self._build = json.loads(Path(context).read_text("utf-8")) if context else None

    @property
    def simulated(self) -> bool:
        """Whether this is a build of the simulated edition."""
        return self._build is not None and self._build["stamp"] == "simulated"

    def text(self, key: str | None = None, value: str | int | None = None, /, **values: str | int) -> None:
        """Give the prose one value or several, to be shown as plain text by the ``glue`` role."""
        for name, given in (values if key is None else {key: value, **values}).items():
            self._emit("text", name, plain_text(name, given))

    def flag(self, **flags: bool) -> None:
        """Decide which of the chapter's ``% if name`` blocks are shown."""
        for name, shown in flags.items():
            self._emit("flag", name, bool(shown))

    def figure(self, key: str, figure: "Figure") -> None:
        """Give the ``glue:figure`` directive its picture."""
        check_name(key, prefix="fig-")
        svg = as_svg(figure, stamp=self._build["stamp"] if self._build else None)
        self._emit("figure", key, svg)
        if self._build is None:
            display({"image/svg+xml": svg}, raw=True)

    def table(self, key: str, shown: pd.DataFrame, *, csv: pd.DataFrame | None = None) -> None:
        """Give the ``glue:table`` directive the table to show, and the fuller one to download."""
        check_name(key, prefix="tab-")
        table = describe_table(shown)
        name = re.sub(r"^(s?\d+)$", r"table-\1", key.removeprefix("tab-"))
        self._emit("table", key, table | {"download": name})
        self.download(name, shown if csv is None else csv)
        if self._build is None:
            display({"text/html": as_html(table)}, raw=True)

    def download(self, name: str, frame: pd.DataFrame) -> None:
        """Write ``results/<name>.csv``, which the ``glue:download`` role links to."""
        check_name(name)
        self._emit("download", name, as_csv(frame))

    def record(self, name: str, value: Any) -> None:
        """Keep a value for the chapters that run after this one. NaN becomes None."""
        carried = json.loads(json.dumps(value, default=as_json), parse_constant=lambda _: None)
        self._emit("record", name, carried)

    def records(self, name: str) -> list[Record]:
        """What the chapters named by this one's ``after`` recorded under a name, in reading order."""
        found = self._build["records"] if self._build else last_records()
        return [Record(**record) for record in found if record["name"] == name]

    def _emit(self, kind: str, key: str, value: Any) -> None:
        if self._build is not None:
            display({MIME_TYPE: {"kind": kind, "key": key, "value": value}}, raw=True)


def plain_text(key: str, value: Any) -> str:
    if isinstance(value, Integral) and not isinstance(value, bool):
        return f"{value:,}".replace("-", "−")
    if isinstance(value, Verbatim):
        return str(value)
    if not isinstance(value, str) or not value.strip() or NOT_A_NUMBER.search(value):
        raise InputError(
            f"The value of {key!r} is {value!r}, which prose cannot show. "
            "Give a whole number, or a result formatted as a string."
        )
    return value


def check_name(key: str, *, prefix: str = "") -> None:
    if not (key.startswith(prefix) and FILE_NAME.fullmatch(key)):
        raise InputError(f"{key!r} cannot name a file. Use a name such as '{prefix}hit-rates'.")


def as_svg(figure: "Figure", *, stamp: str | None) -> str:
    from matplotlib import pyplot, rc_context
    from matplotlib.transforms import Bbox

    width, height = figure.get_size_inches()
    if stamp:
        # On a strip of its own above the figure, where it can cover nothing.
        look: dict[str, Any] = {"size": 7.5, "weight": "bold", "color": "#9A3412", "parse_math": False}
        figure.text(0.995, 1 + 0.03 / height, stamp, ha="right", va="bottom", in_layout=False, **look)
        height += STAMP_HEIGHT
    svg = io.StringIO()
    with rc_context({"svg.hashsalt": "oldnew", "svg.fonttype": "path"}):
        frame = Bbox.from_bounds(0, 0, width, height)
        figure.savefig(svg, format="svg", dpi=220, bbox_inches=frame, metadata={"Date": None})
    pyplot.close(figure)
    return svg.getvalue()


def as_json(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        return value.to_dict("records")
    if isinstance(value, pd.Series):
        return value.to_dict()
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    if value is pd.NA:
        return None
    if hasattr(value, "tolist"):
        return value.tolist()
    raise InputError(f"A {type(value).__name__} cannot be recorded. Use numbers, text, lists and dicts.")


def last_records() -> list[dict[str, Any]]:
    """The records that lie beside a downloaded notebook, or else those of the nearest build."""
    here = Path.cwd()
    builds = [
        folder / "_build" / edition for folder in (here, *here.parents) for edition in ("", "simulated")
    ]
    for path in [here / RECORDS_FILE, *(build / "results" / RECORDS_FILE for build in builds)]:
        if path.is_file():
            return json.loads(path.read_text("utf-8"))
    raise InputError(
        "This chapter reads the results of others. Run `make book` first, "
        f"or put the site's notebooks/{RECORDS_FILE} beside this notebook."
    )
