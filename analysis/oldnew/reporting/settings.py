"""What a user chooses about an analysis, and the fits that follow from it."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from typing import Any

import pandas as pd

from oldnew.data.count_tables import count_table
from oldnew.data.counts import Counts
from oldnew.data.experiment import Experiment
from oldnew.errors import InputError
from oldnew.inference.task import Sampling, Task
from oldnew.models.model import Model, is_tree
from oldnew.models.presets import PresetName
from oldnew.results.decisions import USUAL, Rules

LARGEST_SEED = 2**32 - 1
# A fit that is not compared keeps about so many scores of participants a chain, for a look in ArviZ.
TOKEN_SCORES, MOST_TOKEN_DRAWS = 10_000, 50


@dataclass(frozen=True)
class Settings:
    """Checked when it is made, so that a mistake shows before any sampling. `model` is a name or an EQN file."""

    model: str = "2ht"
    preset: PresetName = "default"
    depth: str = "standard"
    seed: int = 1
    priors: Mapping[str, str] = field(default_factory=dict)
    formulas: Sequence[str] = ()
    equal: Sequence[str] = ()
    items: bool | None = None
    interval: float | None = None
    rope: float | None = None

    def __post_init__(self) -> None:
        Sampling.at(self.depth, seed=self.seed)
        if self.seed > LARGEST_SEED:
            raise InputError(f"The seed must be a whole number from 0 to {LARGEST_SEED}, not {self.seed!r}.")
        if not isinstance(self.priors, Mapping):
            raise InputError("Give the priors by name, as in {'participant_sd': 'HalfNormal(1)'}.")
        # One spelling for the same choices, as `inputs` compares them as text.
        vars(self).update(
            model=str(self.model),
            seed=int(self.seed),
            priors=dict(sorted(self.priors.items())),
            formulas=several(self.formulas),
            equal=several(self.equal),
        )
        _ = self.rules, self.declared()

    @property
    def rules(self) -> Rules:
        return USUAL.changed(self.interval, self.rope)

    def declared(self, population: str = "normal") -> Model:
        chosen: dict[str, Any] = {
            name: getattr(self, name) for name in ("priors", "formulas", "equal", "items")
        }
        return Model.preset(self.preset, likelihood=self.model, population=population, **chosen)

    def answers(self, experiment: Experiment) -> Counts:
        """Those that the model is about."""
        model = self.declared()
        if model.family.kind != "ratings":
            return experiment.counts
        if experiment.ratings is None:
            raise InputError(f"The {model.label} model takes ratings. {experiment.no_ratings}")
        return experiment.ratings

    def task(
        self,
        experiment: Experiment,
        *,
        population: str = "normal",
        covariates: pd.DataFrame | None = None,
        compared: bool = False,
    ) -> Task:
        """Only a fit that is to be `compared` is scored in full, as that can take longer than the sampling."""
        sampling = Sampling.at(self.depth, seed=self.seed)
        task = Task(self.declared(population), self.answers(experiment), sampling, covariates)
        if compared:
            return task
        quick = task.counts.design.kind == "old/new" and list(task.counts.rows) == ["participant", "cell"]
        scored = min(MOST_TOKEN_DRAWS, 1 + TOKEN_SCORES // len(task.counts)) if quick else 0
        return task.sampled(replace(task.sampling, scored_draws=scored))

    def inputs(self, experiment: Experiment) -> dict[str, str]:
        """What the fits depend on, for telling whether two runs may share a folder."""
        counts = experiment.counts if experiment.ratings is None else experiment.ratings
        data = counts.design, count_table(counts).to_csv(), experiment.counts.n.tobytes()
        chosen = {name: str(value) for name, value in vars(self).items() if name not in ("interval", "rope")}
        if is_tree(self.model):
            chosen["model"] = _digest(self.declared().family.tree)
        return {"data": _digest(data), **chosen, "version": version("oldnew")}


def several(given: Sequence[str] | str | None) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given or ())


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()
