"""What a user chooses about an analysis, and the fits that follow from it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.metadata import version

import pandas as pd

from oldnew.data.counts import Counts
from oldnew.errors import InputError
from oldnew.inference.task import Sampling, Task
from oldnew.models.model import Model
from oldnew.models.priors import Preset

LARGEST_SEED = 2**32 - 1


@dataclass(frozen=True)
class Settings:
    """Checked when it is made, so that a mistake shows before any sampling."""

    model: str = "2ht"
    preset: Preset = "default"
    depth: str = "standard"
    seed: int = 1
    priors: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        Sampling.at(self.depth, seed=self.seed)
        if self.seed > LARGEST_SEED:
            raise InputError(f"The seed must be a whole number from 0 to {LARGEST_SEED}, not {self.seed!r}.")
        if not isinstance(self.priors, Mapping):
            raise InputError("Give the priors by name, as in {'participant_sd': 'HalfNormal(1)'}.")
        object.__setattr__(self, "seed", int(self.seed))
        object.__setattr__(self, "priors", dict(sorted(self.priors.items())))
        Model.preset(self.preset, likelihood=self.model, priors=dict(self.priors))

    def task(
        self, counts: Counts, *, likelihood: str | None = None, covariates: pd.DataFrame | None = None
    ) -> Task:
        """The chosen model of one population, or with `covariates` its Gaussian process."""
        model = Model.preset(
            self.preset,
            likelihood=self.model if likelihood is None else likelihood,
            population="normal" if covariates is None else "gp",
            priors=dict(self.priors),
        )
        return Task(model, counts, Sampling.at(self.depth, seed=self.seed), covariates)

    def inputs(self, counts: Counts) -> dict[str, str]:
        """What the results depend on, for telling whether two runs may share a folder."""
        data = repr((counts.design, counts.groups, counts.table().to_csv()))
        chosen = {name: str(value) for name, value in vars(self).items()}
        return {"data": hashlib.sha256(data.encode()).hexdigest(), **chosen, "version": version("oldnew")}
