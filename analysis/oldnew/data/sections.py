"""What every section of a study description has in common: its kinds of value, and refusing unknown keys."""

import difflib
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, ValidationInfo, model_validator

from oldnew.data.labels import as_text, tidy
from oldnew.errors import InputError


def _text(value: Any) -> Any:
    return tidy(as_text(value)) if isinstance(value, str | int | float) else value


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


class Section(BaseModel):
    """One that allows extra keys takes the names of the declared factors and slopes."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    @classmethod
    def checked(cls, given: Mapping[str, Any], name: str, **context: Any) -> Self:
        """The section, or an error that says where in the description called `name` the mistake is."""
        try:
            return cls.model_validate(given, context=context)
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(str(part) for part in first["loc"] if "[" not in str(part))
            problem = first["msg"].removeprefix("Value error, ")
            raise InputError(f"{name}{', at ' + place if place else ''}: {problem}.") from None

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any, info: ValidationInfo) -> Any:
        context, takes_names = info.context or {}, cls.model_config["extra"] == "allow"
        known = [*cls.model_fields, *(context.get("declared", ()) if takes_names else ())]
        for key in given if isinstance(given, Mapping) else ():
            if key not in known:
                hint = "If it is a factor or a slope, list it in `factors` or `slopes`. " * takes_names
                if key in context.get("top_level", ()):
                    hint = "Move it above the first [heading]. "
                elif close := difflib.get_close_matches(str(key).lower(), known, n=1):
                    hint = f'Did you mean "{close[0]}"? '
                raise ValueError(f'unknown key "{key}". {hint}The keys here are {", ".join(known)}')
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
