"""The options that the verbs which sample share, and how they become data and settings."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from oldnew.api.reading import Data, Reading, as_experiment
from oldnew.data.experiment import Experiment
from oldnew.models.model import is_tree
from oldnew.models.presets import PresetName
from oldnew.reporting.settings import Settings, several


class Choices(Reading, total=False):
    """With those of `read`. See `fit`."""

    preset: PresetName
    priors: Mapping[str, str] | None
    formulas: Sequence[str] | str | None
    formula: Sequence[str] | str | None
    equal: Sequence[str] | str | None
    items: bool | None
    depth: str
    seed: int
    interval: float | None
    rope: float | None


def choose(data: Data, model: Path | str | None, choices: Choices) -> tuple[Experiment, Settings]:
    """The options are checked before the data are read. The default model follows the data's answers."""
    reading: Any = {name: value for name, value in choices.items() if name in Reading.__annotations__}
    chosen: dict[str, Any] = {name: value for name, value in choices.items() if name not in reading}
    if unknown := [name for name in chosen if name not in Choices.__annotations__]:
        raise TypeError(f"Unexpected keyword argument {unknown[0]!r}.")
    chosen = {name: value for name, value in chosen.items() if value is not None}
    chosen["formulas"] = several(chosen.get("formulas")) + several(chosen.pop("formula", None))
    if model is None and isinstance(reading.get("equations"), str | Path):
        model = reading["equations"]
    settings = None if model is None else Settings(str(model), **chosen)
    if settings and is_tree(model):
        reading["equations"] = model
    experiment = as_experiment(data, reading)
    return experiment, settings or Settings("uvsd" if experiment.rated else "2ht", **chosen)
