"""The study description: a TOML file that maps a lab's columns and values to ours."""

# Pydantic copies mutable defaults.
# ruff: noqa: RUF012

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveInt,
    ValidationInfo,
    model_validator,
)

from oldnew.data.delimited import decode
from oldnew.data.labels import column_key, quoted_list
from oldnew.data.predictors import BUILT_IN, Predictors
from oldnew.data.sections import Codes, Labels, Section, Text, Texts
from oldnew.errors import InputError

FORMAT = 1


def _one_of(*labels: str, unless_trees: bool = False) -> AfterValidator:
    def check(label: str, info: ValidationInfo) -> str:
        if label not in labels and not (unless_trees and (info.context or {}).get("trees")):
            hint = ". Other labels are those of a tree, and need --model FILE.eqn" * unless_trees
            raise ValueError(f"Input should be {' or '.join(map(repr, labels))}{hint}")
        return label

    return AfterValidator(check)


def _numbered(steps: Any) -> Any:
    if steps == []:
        raise ValueError("list the codes of the scale here, in order")
    return dict(enumerate(steps, 1)) if isinstance(steps, list | tuple) else steps


def _whole_scale(labels: Labels) -> Labels:
    steps = labels.keys() - {"missed"}
    if steps != {str(step) for step in range(1, len(steps) + 1)} or len(steps) == 1:
        raise ValueError('the labels are 1, 2 and so on, with none left out, and "missed"')
    return labels


Status = Annotated[Text, _one_of("old", "new", unless_trees=True)]
Response = Annotated[Text, _one_of("old", "new", "missed", unless_trees=True)]
Scale = Annotated[Labels, BeforeValidator(_numbered), AfterValidator(_whole_scale)]


class Identity(Section):
    """For each role, the column or columns that hold it. The default is the column of that name."""

    participant: Texts | None = None
    study: Texts | None = None


class Columns(Identity):
    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Texts] = Field(init=False)

    group: Texts | None = None
    status: Texts | None = None
    response: Texts | None = None
    rating: Texts | None = None
    confidence: Texts | None = None
    correct: Texts | None = None
    response_time: Texts | None = None
    phase: Texts | None = None
    condition: Texts | None = None
    category: Texts | None = None
    item: Texts | None = None
    n: Texts | None = None
    n_old: Texts | None = None
    n_trials: Texts | None = None
    n_ratings: Texts | None = None


class Values(Section):
    """For each role, the codes in the file that stand for each of its labels."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Labels] = Field(init=False)

    study: Labels = {}
    group: Labels = {}
    status: dict[Status, Codes] = {}
    response: dict[Response, Codes] = {}
    rating: Scale = {}
    confidence: Scale = {}
    correct: dict[Annotated[str, _one_of("yes", "no", "missed")], Codes] = {}
    phase: Labels = {}
    condition: Labels = {}
    category: Labels = {}


class Cell(Section):
    """One kind of item in a table that has several on a row.

    The columns of `n_old` and of `n_trials` are added up. `n` has a column for each answer, in order.
    """

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Text] = Field(init=False)

    status: Status
    phase: Text | None = None
    condition: Text | None = None
    category: Text | None = None
    n_old: Texts = ()
    n_trials: PositiveInt | Texts = ()
    n: Texts = ()

    @model_validator(mode="after")
    def _has_counts(self) -> Self:
        if not (bool(self.n_old) == bool(self.n_trials) != bool(self.n)) or len(self.n) == 1:
            raise ValueError("give either n_old and n_trials, or n with a column for each answer")
        return self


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
    cells: tuple[Cell, ...] = ()
    n_ratings: Annotated[int, Field(ge=2)] | None = None


class ExpectancyColumns(Identity):
    trial: Texts | None = None
    condition: Texts | None = None
    outcome: Texts | None = None
    expected: Texts | None = None


class ExpectancyValues(Section):
    condition: Labels = {}
    outcome: dict[Annotated[str, _one_of("yes", "no")], Codes] = {}
    expected: dict[Annotated[str, _one_of("yes", "no", "missed")], Codes] = {}


class Expectancy(Files):
    columns: ExpectancyColumns = ExpectancyColumns()
    values: ExpectancyValues = ExpectancyValues()


class Covariates(Files):
    columns: Identity = Identity()
    use: Texts = ()


class Description(Files, Coding, Predictors):
    """How to read one lab's files. The keys are those of the TOML file."""

    format: PositiveInt = FORMAT
    new_shared_by: Texts | None = None
    allow_below_chance: bool = False
    exclude: Texts = ()
    study: dict[str, Coding] = {}
    expectancy: Expectancy | None = None
    covariates: Covariates | None = None

    @classmethod
    def parse(
        cls,
        given: Mapping[str, Any],
        name: str = "The description",
        options: Predictors | None = None,
        *,
        trees: bool = False,
    ) -> Self:
        """The description with the `options` laid over it. With `trees`, statuses and answers are any labels."""
        if isinstance(version := given.get("format"), int) and version > FORMAT:
            raise InputError(
                f"{name} has format {version}; this release reads up to {FORMAT}. Update oldnew."
            )
        own = Predictors.checked({key: given[key] for key in Predictors.model_fields if key in given}, name)
        stated = own.under(options or Predictors())
        declared = [*stated.factors, *stated.slopes]
        description = cls.checked(
            {**given, **dict(stated)}, name, declared=declared, top_level=cls.model_fields, trees=trees
        )
        known = ["phases", "conditions", *declared]
        for sharer in description.new_shared_by or ():
            if column_key(sharer) not in ("phase", "condition", *map(column_key, known)):
                raise InputError(f'{name}, at new_shared_by: "{sharer}" is none of {quoted_list(known)}.')
        return description

    def shares_new(self, name: str) -> bool:
        """Whether all levels or values of a predictor are said to share their new items."""
        return any(
            column_key(key) in (column_key(name), BUILT_IN.get(name)) for key in self.new_shared_by or ()
        )


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(decode(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f'{path} is not valid TOML: {error}. Text needs straight quotes, and so does a key like "CS+".'
        ) from None
