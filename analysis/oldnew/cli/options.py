"""The argument and options of every command that reads data."""

import csv
import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from oldnew.data.preview import Preview


@dataclass(frozen=True)
class Data:
    """DATA, and the keyword arguments of `read` that the options gave."""

    path: Path
    options: dict[str, Any]

    def preview(self, equations: Path | None) -> "Preview":
        from oldnew.data.preview import preview

        return preview(self.path, equations=equations, **self.options)


def split_labels(_context: click.Context, _option: click.Parameter, text: str | None) -> list[str] | None:
    """Labels between commas; one that holds a comma goes in double quotes."""
    return (
        None if text is None else next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
    )


_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_OPTIONS: dict[str, dict[str, Any]] = {
    "description": {"type": _FILE, "help": "The study description (TOML). Default: the one beside DATA."},
    "phases": {"callback": split_labels, "metavar": "A,B,C", "help": "The phases, in time order."},
    "conditions": {
        "callback": split_labels,
        "metavar": "REF,OTHER",
        "help": "The conditions, the reference first.",
    },
    "groups": {"callback": split_labels, "metavar": "REF,OTHER", "help": "The groups, the reference first."},
    "factor": {
        "multiple": True,
        "metavar": "NAME=REF,OTHER",
        "help": "Another column as a factor, with its levels in order. May be repeated.",
    },
    "slope": {
        "multiple": True,
        "metavar": "NAME",
        "help": "A numeric column, of the person or of the trial, with a linear effect. May be repeated.",
    },
    "covariates": {"type": _FILE, "help": "A table of numbers with a row for each participant."},
}


def data_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Give a command DATA and the options for reading it, as one argument `data` of type `Data`."""

    @functools.wraps(command)
    def with_data(*args: Any, data: Path, **kwargs: Any) -> Any:
        options = {name: kwargs.pop(name) for name in _OPTIONS}
        options["factors"], options["slopes"] = options.pop("factor") or None, options.pop("slope") or None
        return command(*args, data=Data(data, options), **kwargs)

    decorated: Callable[..., Any] = with_data
    for name, settings in reversed(_OPTIONS.items()):
        decorated = click.option(f"--{name}", **settings)(decorated)
    return click.argument("data", type=click.Path(exists=True, path_type=Path))(decorated)
