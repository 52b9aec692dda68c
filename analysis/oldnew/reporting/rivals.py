"""The models that a report compares its own with."""

from dataclasses import replace
from typing import NamedTuple

from oldnew.data.experiment import Experiment
from oldnew.errors import InputError
from oldnew.inference.task import Task
from oldnew.reporting import steps
from oldnew.reporting.settings import Settings
from oldnew.results.ranking import COMPARED


class Rivals(NamedTuple):
    """The `tasks` of the comparison, with the report's own family first, and why any model is left out of it."""

    tasks: list[Task]
    omissions: list[str]


def plan_rivals(experiment: Experiment, settings: Settings) -> Rivals:
    """A tree has none, and neither has a model whose formulas suit no other."""
    own, plain = settings.declared(), Settings(preset=settings.preset)
    # With item effects, nearly every participant would have to be scored by a refit.
    without_items = replace(settings, items=None if settings.items else settings.items)
    tasks: list[Task] = []
    omissions = []
    for name in COMPARED[own.family.kind]:
        if (rival := replace(plain, model=name).declared()).family == own.family:
            continue
        try:
            first, second = steps.comparison_tasks(
                dict.fromkeys([settings.model, name], experiment), without_items, settings.priors
            )
        except InputError as error:
            omissions.append(f"{rival.label} is left out of the comparison of models. {error}")
        else:
            tasks += [second] if tasks else [first, second]
    return Rivals(tasks, omissions)
