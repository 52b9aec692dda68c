"""Jinja, as prose uses it: strict about values, and out of the way of LaTeX and MyST."""

import inspect
import json
import re
from collections.abc import Iterable, Mapping
from importlib import import_module
from typing import Any

from jinja2 import Environment, StrictUndefined, TemplateSyntaxError, Undefined

from oldnew.errors import InputError
from oldnew.present.notation import number
from oldnew.publish.template.markdown import Markdown, code, escape, link

# Every public function of these is a filter. A book adds modules of its own under `filters` in _config.yml.
FILTER_MODULES = ("oldnew.present.notation",)

# Each keeps the number of lines, so that an error names the line of the chapter's file.
REWRITES = [
    # A value of 1 at the start of a line and the end of a sentence would begin a list.
    (r"^([ \t>*-]*\{\{ (?:(?!\}\}).)*\}\})([.)])", r"\1\\\2"),
    # Tags on a line of their own leave no blank line, which would end the paragraph or the table.
    (r"^[ \t]*((?>\{%(?! raw)(?s:.)*?%\}|<!--(?s:.)*?-->)+)[ \t]*\n", "\\1<!--\n-->"),
    # Sphinx cannot give a figure the number that the paper gave it.
    (r"\{numref\}`([^`]+)`", r"{% call show.reference() %}\1{% endcall %}"),
]
CRAMPED_TAG = re.compile(r"\$\$.*?\$\$|\$[^$]*\$|`[^`]*`|(\{\{[^\s{])", re.DOTALL)


class Unformatted(float):
    """Refuses to become text unasked, as it would in `join`, `listing` or a concatenation."""

    def __str__(self) -> str:
        raise InputError(f"{self!r} is not formatted. Pass it through a filter such as `number`.")


class Prose(Environment):
    concat = staticmethod(lambda parts: Markdown("".join(parts)))

    def __init__(self, filter_modules: Iterable[str] = ()) -> None:
        super().__init__(
            # LaTeX has {{a}^2}, and MyST has {#label}.
            variable_start_string="{{ ",
            comment_start_string="<!--",
            comment_end_string="-->",
            undefined=StrictUndefined,
            finalize=written,
        )
        self.filters |= {"safe": Markdown, "code": code, "link": link}
        for module in map(import_module, (*FILTER_MODULES, *filter_modules)):
            functions = inspect.getmembers(module, inspect.isfunction)
            self.filters |= {n: f for n, f in functions if f.__module__ == module.__name__ and n[0] != "_"}

    def preprocess_prose(self, prose: str) -> str:
        for found in CRAMPED_TAG.finditer(prose):
            if found[1]:
                raise TemplateSyntaxError("Put a space after {{.", prose.count("\n", 0, found.start()) + 1)
        for pattern, replacement in REWRITES:
            prose = re.sub(pattern, replacement, prose, flags=re.MULTILINE)
        return prose

    def getattr(self, obj: Any, attribute: str) -> Any:
        # A row's column may well be called "items" or "values".
        return (
            obj[attribute] if isinstance(obj, dict) and attribute in obj else super().getattr(obj, attribute)
        )

    def getitem(self, obj: Any, argument: Any) -> Any:
        # On their way from the cell, all keys became text.
        return super().getitem(obj, str(argument) if isinstance(obj, dict) else argument)


def guarded(values: Mapping[str, Any]) -> dict[str, Any]:
    return json.loads(json.dumps(values), parse_float=Unformatted)


def written(value: Any) -> Markdown:
    """What ``{{ value }}`` writes."""
    if isinstance(value, Markdown):
        return value
    if isinstance(value, str | Undefined):
        return escape(str(value))
    if isinstance(value, int) and not isinstance(value, bool):
        return escape(number(value, 0))
    if isinstance(value, float):
        return escape(str(Unformatted(value)))
    what = "A value that is NaN or None" if value is None else f"A {type(value).__name__}"
    raise InputError(f"{what} cannot stand in a sentence.")
