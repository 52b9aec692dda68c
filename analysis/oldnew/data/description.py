"""The study description: a TOML file that maps a lab's columns and values to ours."""

import difflib
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, PositiveInt, ValidationError, model_validator

from oldnew.data.labels import as_text, tidy
from oldnew.data.sheets import decode
from oldnew.errors import InputError

FORMAT = 1


def _text(value: Any) -> Any:
    return tidy(as_text(value)) if isinstance(value, str | int | float) else value


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, Mapping) else ():
            if key not in cls.model_fields:
                close = difflib.get_close_matches(str(key).lower(), cls.model_fields, n=1)
                hint = f'Did you mean "{close[0]}"? ' if close else ""
                if cls is not Description and key in Description.model_fields:
                    hint = "Move it above the first [heading]. "
                raise ValueError(
                    f'unknown key "{key}". {hint}The keys here are {", ".join(cls.model_fields)}'
                )
        return given


class Range(Section):
    """The numbers on one side of a cut, or between two."""

    min: float = float("-inf")
    max: float = float("inf")
    above: float = float("-inf")
    below: float = float("inf")

    def holds(self, number: float) -> bool:
        return self.min <= number <= self.max and self.above < number < self.below


def _code(value: Any) -> Any:
    return Range.model_validate(value) if isinstance(value, Mapping) else _text(value)


Text = Annotated[str, BeforeValidator(_text)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(_as_list)]
Codes = Annotated[tuple[Annotated[str | Range, BeforeValidator(_code)], ...], BeforeValidator(_as_list)]
Labels = dict[Text, Codes]


class Identity(Section):
    """For each role, the column or columns that hold it. The default is the column of that name."""

    participant: Texts | None = None
    study: Texts | None = None


class Columns(Identity):
    group: Texts | None = None
    status: Texts | None = None
    response: Texts | None = None
    phase: Texts | None = None
    condition: Texts | None = None
    category: Texts | None = None
    item: Texts | None = None
    n_old: Texts | None = None
    n_trials: Texts | None = None


class Values(Section):
    """For each role, the codes in the file that stand for each of its labels."""

    study: Labels = {}
    group: Labels = {}
    status: dict[Literal["old", "new"], Codes] = {}
    response: dict[Literal["old", "new", "missed"], Codes] = {}
    phase: Labels = {}
    condition: Labels = {}
    category: Labels = {}


class Cell(Section):
    """One kind of item in a table that has several on a row. Listed columns are added up."""

    status: Literal["old", "new"]
    phase: Text | None = None
    condition: Text | None = None
    category: Text | None = None
    n_old: Texts
    n_trials: PositiveInt | Texts


class Files(Section):
    """Which files and rows to read, and what whole files look like."""

    files: str | None = None
    sheet: str | None = None
    files_per_participant: PositiveInt = 1
    rows_per_file: PositiveInt | None = None
    keep: dict[str, Codes] = {}
    drop: dict[str, Codes] = {}


class Coding(Section):
    columns: Columns = Columns()
    values: Values = Values()


class ExpectancyColumns(Identity):
    trial: Texts | None = None
    condition: Texts | None = None
    outcome: Texts | None = None
    expected: Texts | None = None


class ExpectancyValues(Section):
    condition: Labels = {}
    outcome: dict[Literal["yes", "no"], Codes] = {}
    expected: dict[Literal["yes", "no", "missed"], Codes] = {}


class Expectancy(Files):
    columns: ExpectancyColumns = ExpectancyColumns()
    values: ExpectancyValues = ExpectancyValues()


class Covariates(Files):
    columns: Identity = Identity()
    use: Texts = ()


class Description(Files, Coding):
    """How to read one lab's files. The keys are those of the TOML file."""

    format: PositiveInt = FORMAT
    phases: Texts | None = None
    conditions: Texts | None = None
    groups: Texts | None = None
    new_shared_by: Literal["phases", "conditions"] | None = None
    allow_below_chance: bool = False
    exclude: Texts = ()
    cells: tuple[Cell, ...] = ()
    study: dict[str, Coding] = {}
    expectancy: Expectancy | None = None
    covariates: Covariates | None = None

    @classmethod
    def parse(cls, given: Mapping[str, Any], name: str = "The description") -> Self:
        if isinstance(version := given.get("format"), int) and version > FORMAT:
            raise InputError(
                f"{name} has format {version}; this release reads up to {FORMAT}. Update oldnew."
            )
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(str(part) for part in first["loc"] if "[" not in str(part))
            problem = first["msg"].removeprefix("Value error, ")
            raise InputError(f"{name}{', at ' + place if place else ''}: {problem}.") from None


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(decode(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f'{path} is not valid TOML: {error}. Text needs straight quotes, and so does a key like "CS+".'
        ) from None
