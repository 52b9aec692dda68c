"""What a call to `read` points at: the description, and the tables that it names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from oldnew.data.description import Covariates, Description, Expectancy, Files, read_toml
from oldnew.data.folders import find_description, read_files
from oldnew.data.roles import wanted_columns
from oldnew.data.sheets import SUFFIXES
from oldnew.data.table import Table
from oldnew.errors import InputError

Source: TypeAlias = pd.DataFrame | Path | str


@dataclass(frozen=True, eq=False)
class Sources:
    data: pd.DataFrame | Path
    description: Description
    description_file: Path | None

    @cached_property
    def test(self) -> Table:
        """The rows of the memory test."""
        description = self.description
        counted = [name for cell in description.cells for name in cell.n_old]
        return _table(self.data, description, wanted_columns(dict(description.columns), *counted))

    def extra(self, spec: Expectancy | Covariates, given: Source | None = None) -> Table:
        """The table of expectancy trials or covariates. With no `files` of its own, it is the test's."""
        wanted = wanted_columns(dict(spec.columns), *getattr(spec, "use", ()))
        if given is not None:
            return _table(_existing(given), Files(sheet=spec.sheet), wanted)
        if spec.files is None:
            return self.test
        if isinstance(self.data, Path):
            folder = self.data if self.data.is_dir() else self.data.parent
        else:
            folder = self.description_file.parent if self.description_file else Path()
        return read_files(folder, spec, wanted)


def locate(
    source: Source,
    description: Description | Mapping[str, Any] | Path | str | None = None,
    **orders: Sequence[str] | None,
) -> Sources:
    """Find the data and its description; `orders` are the phases, conditions and groups that override it."""
    data = _existing(source)
    if isinstance(data, Path) and data.suffix.lower() == ".toml":
        if description is not None:
            raise InputError(
                f"{data} is itself a description. Give the data's file or folder with the other."
            )
        namesakes = [path for suffix in SUFFIXES if (path := data.with_suffix(suffix)).is_file()]
        description, data = (
            data,
            namesakes[0] if namesakes and "files" not in read_toml(data) else data.parent,
        )
    elif isinstance(data, Path) and description is None:
        description = find_description(data)

    file = None
    if isinstance(description, str | Path):
        file = Path(description).expanduser()
        description = Description.parse(read_toml(file), str(file))
    elif not isinstance(description, Description):
        description = Description.parse(description or {})
    if isinstance(data, pd.DataFrame):
        description = description.model_copy(update=_categorical_orders(data, description))
    given = {name: _labels(order) for name, order in orders.items() if order is not None}
    stated = Description.parse(given)
    return Sources(data, description.model_copy(update={name: getattr(stated, name) for name in given}), file)


def _labels(order: Sequence[str]) -> list[str]:
    if isinstance(order, set | frozenset):
        raise InputError("A set has no order. Give the labels as a list.")
    return order.split(",") if isinstance(order, str) else list(order)


def _existing(source: Source) -> pd.DataFrame | Path:
    if isinstance(source, pd.DataFrame):
        return source
    if not isinstance(source, str | Path):
        raise InputError(f"Data is read from a path or a DataFrame, not from a {type(source).__name__}.")
    if not source or not (path := Path(source).expanduser()).exists():
        raise InputError(f'There is no file or folder "{source}".')
    return path


def _table(data: pd.DataFrame | Path, spec: Files, wanted: set[str]) -> Table:
    return Table.from_frame(data) if isinstance(data, pd.DataFrame) else read_files(data, spec, wanted)


def _categorical_orders(frame: pd.DataFrame, description: Description) -> dict[str, Any]:
    """The orders that ordered categorical columns state, where the description neither orders nor recodes them."""
    orders = {}
    for role in ("phase", "condition", "group"):
        dtype = getattr(frame.get(role), "dtype", None)
        described = (
            getattr(description, f"{role}s")
            or getattr(description.columns, role)
            or getattr(description.values, role)
        )
        if isinstance(dtype, pd.CategoricalDtype) and dtype.ordered and not described:
            orders[f"{role}s"] = _labels(frame[role].cat.remove_unused_categories().cat.categories.tolist())
    stated = Description.parse(orders)
    return {name: getattr(stated, name) for name in orders}
