"""What a chapter's cells hand to its prose, and to later chapters.

In a build each call emits one hidden output, which the builder collects. In JupyterLab, figures, tables and
blocks of text appear under their cell, and everything else is silent.
"""

import dataclasses
import html
import inspect
import json
import re
import sys
import textwrap
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
from IPython.display import display

from oldnew.errors import InputError
from oldnew.present.table import Table, nested, rows_of
from oldnew.publish.pictures import pictures
from oldnew.publish.protocol import CONTEXT, MIME_TYPE, PARAMETERS, RECORDS_FILE, RESERVED_NAMES, Record

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FILE_NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
ROUNDED_NUMBER = re.compile(r"[<>+−-]?[\d,]*(\.\d+|\d%)[\d\s.,;%+−\-\[\]()]*")


class Page:
    """The results that one chapter shows. `parameters` are the build's, and empty outside one.

    Examples
    --------
    >>> page = Page()
    >>> page.values(participants=285, effect={"mean": 1.52, "lower": 1.31, "upper": 1.77})
    """

    def __init__(self) -> None:
        notebook = vars(sys.modules["__main__"])
        self.parameters: dict[str, Any] = dict(notebook.get(PARAMETERS, {}))
        self._context: dict[str, Any] = json.loads(notebook.get(CONTEXT, "{}"))

    @property
    def simulated(self) -> bool:
        """Whether this is the simulated edition."""
        return self._context.get("stamp") == "simulated"

    def values(self, /, **values: Any) -> None:
        """Give the prose results as they are. It gets a Series as a dict, and a DataFrame as a list of rows."""
        for name, value in values.items():
            if name in RESERVED_NAMES:
                raise InputError(f"Prose has its own {name!r}. Give the value another name.")
            self._emit("value", name, plain(value))

    def figure(self, key: str, figure: "Figure", values: pd.DataFrame | None = None) -> None:
        """For ``show.figure``. The `values` that it draws are offered as a CSV."""
        check_name(key, prefix="fig-")
        drawn = pictures(figure, stamp=self._context.get("stamp"))
        download = None if values is None else "figure-" + key.removeprefix("fig-")
        if download:
            self.download(download, values)
        self._emit("figure", key, drawn | {"download": download})
        self._show(key, {"image/png": drawn["png"]}, {"image/png": {"width": drawn["width"]}})

    def table(self, key: str, table: Table | pd.DataFrame) -> None:
        """For ``show.table``. Its frame is offered as a CSV."""
        check_name(key, prefix="tab-")
        table = table if isinstance(table, Table) else Table(table)
        warn_of_rounded_text(key, table.frame)
        download = re.sub(r"^(s?\d+)$", r"table-\1", key.removeprefix("tab-"))
        self._emit("table", key, {"columns": table.shown(), "download": download})
        self._emit("download", download, table.csv())
        if not self._context.get("building"):
            self._show(key, {"text/html": table.texts().to_html(index=False, classes="mathjax_ignore")})

    def source(self, key: str, *functions: Callable[..., Any]) -> None:
        """For ``show.source``: the code of these functions or classes, as their files have it."""
        check_name(key, prefix="code-")
        code = "\n\n".join(textwrap.dedent(inspect.getsource(function)) for function in functions)
        self._emit("source", key, {"text": code, "modules": [function.__module__ for function in functions]})
        self._show(key, {"text/plain": code})

    def printed(self, key: str, value: object) -> None:
        """For ``show.printed``: what `print` would show."""
        check_name(key, prefix="code-")
        self._emit("printed", key, str(value))
        self._show(key, {"text/plain": str(value)})

    def download(self, name: str, frame: pd.DataFrame) -> None:
        """Write ``results/<name>.csv``, to which ``show.download`` links."""
        check_name(name)
        self._emit("download", name, Table(frame).csv())

    def record(self, name: str, value: Any) -> None:
        """Keep a value for the chapters that run after this one."""
        self._emit("record", name, plain(value))

    def records(self, name: str) -> list[Record]:
        """What the chapters named by this one's ``after`` recorded under a name, in reading order."""
        found = self._context["records"] if self._context else last_records()
        return [Record(**record) for record in found if record["name"] == name]

    def recorded(self, name: str) -> Any:
        """The value of the first of those `records`, or None if there is none."""
        return next((record.value for record in self.records(name)), None)

    def _emit(self, kind: str, key: str, value: Any) -> None:
        if self._context.get("building"):
            display({MIME_TYPE: {"kind": kind, "key": key, "value": value}}, raw=True)

    def _show(self, key: str, data: dict[str, str], metadata: dict[str, Any] | None = None) -> None:
        if not self._context.get("building"):
            # One cell may make several, and their captions are elsewhere.
            display({"text/html": f"<b>{html.escape(key)}</b>, as just computed"}, raw=True)
            display(data, raw=True, metadata=metadata)


def check_name(key: str, *, prefix: str = "") -> None:
    if not (key.startswith(prefix) and FILE_NAME.fullmatch(key)):
        raise InputError(f"{key!r} cannot name a file. Use a name such as '{prefix}hit-rates'.")


def warn_of_rounded_text(key: str, frame: pd.DataFrame) -> None:
    """A warning fails a book, but not a report, where a lab's labels may well look like numbers."""
    for name, values in frame.items():
        if any(isinstance(value, str) and ROUNDED_NUMBER.fullmatch(value) for value in values):
            advice = "Give the Table numbers and a rule to show them, or put labels in the index."
            warnings.warn(f"In {key}, {name!r} holds numbers as text. {advice}", stacklevel=3)


def plain(value: Any) -> Any:
    """The value as JSON can carry it. NaN and infinity become None."""
    return json.loads(json.dumps(_builtin(value)), parse_constant=lambda _: None)


def _builtin(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        return _builtin(rows_of(value))
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping | pd.Series):
        return {str(key): _builtin(part) for key, part in nested(value.items()).items()}
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple | range):
        return [_builtin(part) for part in value]
    if value is None or value is pd.NA:
        return None
    if isinstance(value, str | int | float):
        return value
    raise InputError(
        f"A page cannot take a {type(value).__name__}. Use numbers, text, lists, dicts and tables."
    )


def last_records() -> list[dict[str, Any]]:
    """For a chapter that is open in JupyterLab: the records of the nearest build."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        for edition in ("", "simulated"):
            if (path := folder / "_build" / edition / "results" / RECORDS_FILE).is_file():
                return json.loads(path.read_text("utf-8"))
    raise InputError("This chapter reads the results of others. Run `make book` first.")
