"""The command that makes a report again."""

import csv
import io
import shlex
from collections.abc import Iterator, Sequence

from oldnew.data.experiment import Experiment, Origin
from oldnew.data.predictors import BUILT_IN, Predictors
from oldnew.reporting.inputs import public_name
from oldnew.reporting.settings import Settings, is_tree

# What was given in Python, and not as a file, has one of these in its place.
PLACEHOLDERS = {"data": "DATA.csv", "description": "DESCRIPTION.toml", "covariates": "COVARIATES.csv"}
LINE_LENGTH = 84

Option = tuple[str, object]


def report_command(
    experiment: Experiment, settings: Settings, *, along: Sequence[str], subgroups: bool, title: str | None
) -> str:
    """For a POSIX shell, with every choice spelt out, as a later version may have other defaults."""
    origin = experiment.origin or Origin({"data": None}, Predictors())
    files = {name: public_name(path) if path else PLACEHOLDERS[name] for name, path in origin.inputs.items()}
    data = files.pop("data")
    options = [*files.items(), *_predictors(origin.predictors), *_settings(settings)]
    options += [*(("along", name) for name in along), ("subgroups", subgroups or None), ("title", title)]
    lines = [shlex.join(["oldnew", "report", f"./{data}" if data.startswith("-") else data])]
    for name, value in [*options, ("out", "report")]:
        if value is not None:
            words = f"--{name}" if value is True else f"--{name} {shlex.quote(str(value))}"
            lines[-1:] = (
                [f"{lines[-1]} {words}"]
                if len(lines[-1] + words) < LINE_LENGTH
                else [lines[-1], f"  {words}"]
            )
    return " \\\n".join(lines)


def _predictors(stated: Predictors) -> Iterator[Option]:
    for option in BUILT_IN.values():
        if levels := getattr(stated, option):
            yield option, _between_commas(levels)
    for name, levels in stated.factors.items():
        yield "factor", f"{name}={_between_commas(levels)}" if levels else name
    yield from (("slope", name) for name in stated.slopes)


def _settings(settings: Settings) -> Iterator[Option]:
    yield "model", public_name(settings.model) if is_tree(settings.model) else settings.model
    yield from (("equal", text) for text in settings.equal)
    yield from (("formula", text) for text in settings.formulas)
    yield from (("prior", f"{name}={text}") for name, text in settings.priors.items())
    if settings.items is not None:
        yield "items" if settings.items else "no-items", True
    yield from ((name, getattr(settings, name)) for name in ("preset", "depth", "seed", "rope"))
    # A stated interval is also that of the classical tests.
    yield "interval", settings.interval and f"{100 * settings.rules.interval:g}"


def _between_commas(labels: Sequence[str]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(labels)
    return line.getvalue()
