"""A finished fit."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import xarray as xr

from oldnew.data.counts import Counts
from oldnew.errors import InputError, NotConvergedError
from oldnew.inference import storage
from oldnew.inference.task import Task
from oldnew.inference.verdict import Diagnostics
from oldnew.models.layout import Layout
from oldnew.models.model import Model
from oldnew.models.parameters import DIMENSIONS, Parameters, nuisance_shift
from oldnew.models.structure import Structure


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """A model's posterior for some counts. If it did not converge, asking for a result raises an error.

    `groups` holds the raw draws under ArviZ's names either way, for finding out what went wrong.
    """

    task: Task
    diagnostics: Diagnostics
    groups: dict[str, xr.Dataset]
    versions: dict[str, str]

    @property
    def model(self) -> Model:
        return self.task.model

    @property
    def counts(self) -> Counts:
        return self.task.counts

    @property
    def structure(self) -> Structure:
        return self.task.structure

    @cached_property
    def layout(self) -> Layout:
        return self.task.layout()

    @property
    def converged(self) -> bool:
        return not self.diagnostics.problems(self.task.sampling)

    @property
    def posterior(self) -> xr.Dataset:
        """The population's quantities, by chain and draw."""
        return self.checked().groups["posterior"]

    @property
    def participants(self) -> xr.Dataset:
        """Each participant's `weights`, without study and category effects, and any `membership`."""
        return self.checked().groups["participants"]

    @property
    def scores(self) -> xr.DataArray:
        """The log probability of each participant's answers, with their own weights integrated out."""
        if "log_likelihood" not in self.checked().groups:
            raise InputError("This fit was not scored. `oldnew.compare` scores the models that it compares.")
        return self.groups["log_likelihood"]["answers"]

    def parameters(self, draws: Any = slice(None)) -> Parameters:
        """The population's parameters as plain (chain, draw, ...) arrays."""
        return {
            name: self.posterior[name].to_numpy()[:, draws] for name in DIMENSIONS if name in self.posterior
        }

    def kept(self) -> tuple[Parameters, np.ndarray]:
        """At the draws that have them: the parameters with any `item_effect`, and participants' whole weights.

        Those are (chain, draw, weight, participant), with study and category effects.
        """
        parameters = dict(self.parameters(self.participants["draw"].to_numpy()))
        if "items" in self.groups:
            parameters["item_effect"] = self.groups["items"]["item_effect"].to_numpy()
        return parameters, self.participants["weights"].to_numpy().mT + nuisance_shift(
            parameters, self.layout
        )

    def checked(self) -> "Fit":
        """This fit, or an error that says why it has no results and what to try."""
        if self.converged:
            return self
        advice = (
            "The data may not hold that many subgroups: fit fewer, or one population."
            if self.model.population.has_subgroups
            else "Look for participants or cells at floor or ceiling, tighten the priors on the SDs, or merge phases."
        )
        raise NotConvergedError(
            f"The fit ({self.model.title}) did not converge in {self.diagnostics.draws:,} draws a chain: "
            f"{'; '.join(self.diagnostics.problems(self.task.sampling))}. {advice}"
        )

    def to_arviz(self) -> Any:
        import arviz as az

        return az.InferenceData(**self.groups, **storage.data_groups(self.task))

    def save(self, path: str | Path) -> None:
        """Write the file in one step, so that an interruption leaves an earlier one whole."""
        storage.write(Path(path).expanduser(), self.task, self.diagnostics, self.groups, self.versions)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        return cls(*storage.read(Path(path)))

    def __repr__(self) -> str:
        state = "converged" if self.converged else "NOT converged"
        return (
            f"<Fit: {self.model.title}; {self.task.included.sum()} participants; {state}: {self.diagnostics}>"
        )
