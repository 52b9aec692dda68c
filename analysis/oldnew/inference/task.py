"""What to fit, and how long to sample."""

from dataclasses import dataclass, field
from numbers import Integral
from typing import Literal

import numpy as np
import pandas as pd

from oldnew.data.counts import Counts
from oldnew.errors import InputError
from oldnew.models.identification import check_identified, check_participants
from oldnew.models.layout import Layout
from oldnew.models.model import Model
from oldnew.models.structure import Structure
from oldnew.models.terms import row_predictors

Depth = Literal["draft", "standard", "paper"]
DEPTHS = {"draft": 200, "standard": 1000, "paper": 10_000}


def check_seed(seed: int) -> None:
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"The seed must be a whole number, zero or more, not {seed!r}.")


@dataclass(frozen=True, kw_only=True)
class Sampling:
    """When a fit counts as converged, and how much of it is kept. Make one with `at` or `replicate`.

    Parameters
    ----------
    ess, r_hat
        Every population quantity needs this bulk ESS, half of it in the tails, and an R-hat under this.
    max_draws
        The cap on draws a chain.
    kept_draws
        Draws a chain of the participants' own weights, which take far more space than the rest.
    scored_draws
        Draws a chain at which each participant's answers are scored, for comparing models.
    """

    seed: int
    ess: int
    r_hat: float = 1.01
    chains: int = 4
    max_draws: int
    kept_draws: int
    scored_draws: int

    def __post_init__(self) -> None:
        check_seed(self.seed)

    @classmethod
    def at(cls, depth: str = "standard", *, seed: int = 1) -> "Sampling":
        if depth not in DEPTHS:
            raise InputError(f"{depth!r} is not a depth. Choose from: {', '.join(DEPTHS)}.")
        ess = DEPTHS[depth]
        return cls(
            seed=seed,
            ess=ess,
            max_draws=max(12_000, 4 * ess),
            kept_draws=min(max(100, ess // 4), 2000),
            scored_draws=min(max(75, ess // 8), 500),
        )

    @classmethod
    def replicate(cls, *, seed: int) -> "Sampling":
        """For one of many simulated data sets, where the simulation's own error outweighs the sampler's."""
        return cls(seed=seed, ess=100, r_hat=1.05, chains=2, max_draws=2400, kept_draws=40, scored_draws=80)


@dataclass(frozen=True, eq=False)
class Task:
    """One fit. Making it spells the model out for the data, and refuses one that they cannot identify.

    Parameters
    ----------
    covariates
        For the Gaussian process, indexed by participant. Those without a value are left out of the fit.
    held_out
        Participants who are scored but not learned from.
    """

    model: Model
    counts: Counts
    sampling: Sampling = field(default_factory=Sampling.at)
    covariates: pd.DataFrame | None = None
    held_out: tuple[str, ...] = ()
    structure: Structure = field(init=False)

    def __post_init__(self) -> None:
        counts, covariates = self.counts, self.covariates
        if self.model.population.has_curves != (covariates is not None):
            raise InputError("The Gaussian process needs covariates, and no other population takes them.")
        if covariates is not None:
            covariates = covariates.reindex(counts.participants.index).astype(float)
            complete = np.isfinite(covariates).all(axis=1).to_numpy()
            counts, covariates = counts.select(complete), covariates[complete]
        check_participants((~counts.participants.index.isin(self.held_out)).sum())
        model = self.model.for_data(counts)
        counts = counts.added_up(row_predictors(model.formulas, counts.design))
        vars(self).update(model=model, counts=counts, covariates=covariates)
        vars(self).update(structure=Structure.of(model, counts, covariates))
        check_identified(self.layout(), counts)

    @classmethod
    def restored(
        cls, structure: Structure, counts: Counts, sampling: Sampling, held_out: tuple[str, ...]
    ) -> "Task":
        """A saved fit's task as it was, whatever today's defaults and limits would make of it."""
        task, covariates = object.__new__(cls), structure.basis and structure.basis.covariates
        vars(task).update(model=structure.model, counts=counts, covariates=covariates, structure=structure)
        vars(task).update(sampling=sampling, held_out=held_out)
        return task

    def sampled(self, sampling: Sampling) -> "Task":
        """The same task under other settings, without the checks that `replace` would repeat."""
        return self.restored(self.structure, self.counts, sampling, self.held_out)

    @property
    def included(self) -> np.ndarray:
        return ~self.counts.participants.index.isin(self.held_out)

    def layout(self, *, padded: bool = False) -> Layout:
        layout = Layout.of(self.structure, self.counts, padded=padded)
        included = np.pad(self.included, (0, len(layout.arrays["included"]) - len(self.counts)))
        return layout.with_arrays({"included": included.astype(float)})
