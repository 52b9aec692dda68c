"""What a call to `read` points at: the description, and the tables that it names."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from oldnew.data.description import Covariates, Description, Expectancy, Files, read_toml
from oldnew.data.design import Tree
from oldnew.data.eqn import Equations, read_equations
from oldnew.data.folders import described_data, find_description, read_files
from oldnew.data.labels import as_text, column_key
from oldnew.data.predictors import BUILT_IN, Predictors
from oldnew.data.roles import wanted_columns
from oldnew.data.table import RawTable
from oldnew.data.wide import category_columns
from oldnew.errors import InputError

Source: TypeAlias = pd.DataFrame | Path | str

# Under this key, a DataFrame's `attrs` can list which of its columns are `factors` and `slopes`.
DECLARED = "oldnew"
# Besides the roles' own names, these mark a header.
_USUAL_NAMES = ("hits", "misses", "false alarms", "correct rejections", "accuracy")


@dataclass(frozen=True, eq=False)
class Sources:
    """`trees` are those of an EQN file, if there is one. `opened` grows as tables are read."""

    data: pd.DataFrame | Path
    description: Description
    description_file: Path | None
    trees: tuple[Tree, ...] = ()
    equations_file: Path | None = None
    opened: list[RawTable] = field(default_factory=list)

    @cached_property
    def test(self) -> RawTable:
        """The rows of the memory test."""
        description = self.description
        counted = [name for cell in description.cells for name in (*cell.n_old, *cell.n)]
        categories = [name for names in category_columns(self.trees) for name in names]
        wanted = wanted_columns(
            dict(description.columns), *description.factors, *counted, *categories, *_USUAL_NAMES
        )
        return self._open(self.data, description, wanted)

    def extra(self, spec: Expectancy | Covariates, given: Source | None = None) -> RawTable:
        """The table of expectancy trials or covariates. With no `files` of its own, it is the test's."""
        wanted = wanted_columns(dict(spec.columns), *getattr(spec, "use", ()))
        if given is not None:
            return self._open(_existing(given), Files(sheet=spec.sheet), wanted)
        if spec.files is None:
            return self.test
        if isinstance(self.data, Path):
            folder = self.data if self.data.is_dir() else self.data.parent
        else:
            folder = self.description_file.parent if self.description_file else Path()
        return self._open(folder, spec, wanted)

    def files(self) -> tuple[Path, ...]:
        paths = [path for table in self.opened for path in table.paths]
        return tuple(dict.fromkeys(filter(None, [*paths, self.description_file, self.equations_file])))

    def digest(self) -> str:
        digest = hashlib.sha256()
        for table in self.opened:
            if not table.paths:
                for key in table.spelling:
                    digest.update("\0".join([key, *table.frame[key].tolist(), ""]).encode(errors="replace"))
        for path in self.files():
            digest.update(path.read_bytes())
        return digest.hexdigest()

    def _open(self, data: pd.DataFrame | Path, spec: Files, wanted: set[str]) -> RawTable:
        table = (
            RawTable.from_frame(data) if isinstance(data, pd.DataFrame) else read_files(data, spec, wanted)
        )
        self.opened.append(table)
        return table


def locate(
    source: Source,
    description: Description | Mapping[str, Any] | Path | str | None = None,
    equations: Equations | Path | str | None = None,
    **predictors: Any,
) -> Sources:
    """Find the data and its description; `predictors` are the orders, factors and slopes that override it."""
    data = _existing(source)
    if isinstance(data, Path) and data.suffix.lower() == ".toml":
        if description is not None:
            raise InputError(
                f"{data} is itself a description. Give the data's file or folder with the other."
            )
        description, data = data, described_data(data)
    elif isinstance(data, Path) and description is None:
        description = find_description(data)
    elif isinstance(data, pd.DataFrame) and description is None:
        description = _declared_by(data)

    file = equations_file = None
    if isinstance(equations, str | Path):
        equations_file = Path(equations).expanduser()
        equations = read_equations(equations_file)
    if isinstance(description, str | Path):
        file = Path(description).expanduser()
        description = read_toml(file)
    elif isinstance(description, Description):
        description = description.model_dump(exclude_unset=True)
    trees, options = equations.trees if equations else (), Predictors.of_options(**predictors)
    parsed = Description.parse(description or {}, str(file or "The description"), options, trees=bool(trees))
    if isinstance(data, pd.DataFrame):
        parsed = _with_categorical_orders(parsed, data)
    return Sources(data, parsed, file, trees, equations_file)


def _existing(source: Source) -> pd.DataFrame | Path:
    if isinstance(source, pd.DataFrame):
        return source
    if not isinstance(source, str | Path):
        raise InputError(f"Data is read from a path or a DataFrame, not from a {type(source).__name__}.")
    if not source or not (path := Path(source).expanduser()).exists():
        raise InputError(f'There is no file or folder "{source}".')
    return path


def _declared_by(frame: pd.DataFrame) -> dict[str, Any]:
    """The factors and slopes that a simulated table names, as far as it still has their columns."""
    declared = frame.attrs.get(DECLARED, {})
    factors, slopes = (
        [name for name in declared.get(key, ()) if name in frame] for key in ("factors", "slopes")
    )
    return {"factors": dict.fromkeys(factors, ()), "slopes": slopes}


def _with_categorical_orders(description: Description, frame: pd.DataFrame) -> Description:
    """Ordered categorical columns state their own order, where nothing else orders or recodes them."""
    ordered = {
        column_key(as_text(name)): values.cat
        for name, values in frame.items()
        if isinstance(values.dtype, pd.CategoricalDtype) and values.dtype.ordered
    }
    columns, recoded = dict(description.columns), dict(description.values)

    def states(name: str) -> bool:
        return column_key(name) in ordered and not (columns.get(name) or recoded.get(name))

    orders = {
        name: ordered[column_key(name)].remove_unused_categories().cat.categories.tolist()
        for name in description.factor_names
        if states(name) and not description.order(name)
    }
    factors = {name: orders.pop(name, levels) for name, levels in description.factors.items()}
    built_in = {BUILT_IN[name]: levels for name, levels in orders.items()}
    stated = Predictors.of_options(factors=factors, **built_in)
    update = {key: getattr(stated, key) for key in ("factors", *built_in)}
    if states("rating") and description.n_ratings is None:
        scale = list(map(as_text, ordered["rating"].categories))
        if scale == [str(step) for step in range(1, len(scale) + 1)] and len(scale) > 1:
            update["n_ratings"] = len(scale)
    return description.model_copy(update=update)
