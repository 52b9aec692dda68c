"""What is assumed to be true in a study that has not been run: from the paper, from a fit, or as stated."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from oldnew.data.counts import Counts
from oldnew.data.design import Design
from oldnew.data.plan import plan_counts
from oldnew.errors import InputError
from oldnew.inference.fit import Fit
from oldnew.inference.prediction import posterior_means
from oldnew.models.estimates import PAPER_CATEGORIES, PAPER_DESIGN, paper_parameters
from oldnew.models.layout import lay_out, nuisance_shift
from oldnew.models.model import Model
from oldnew.models.parameters import Parameters, overall_moments
from oldnew.models.simulation import draw_answers, draw_weights


@dataclass(frozen=True, eq=False)
class Scenario:
    """A design and its population. A planned study is a single one, so it has no study effect."""

    likelihood: str
    design: Design
    parameters: Parameters
    categories: tuple[str, str] | None = None
    groups: tuple[str, ...] = ()

    @classmethod
    def of_paper(cls, likelihood: str = "2ht", *, subgroups: bool = False) -> "Scenario":
        if subgroups and likelihood != "2ht":
            raise InputError("The paper's subgroups were estimated with the 2HT model only.")
        parameters = paper_parameters("mixture" if subgroups else likelihood)
        return cls(likelihood, PAPER_DESIGN, parameters, PAPER_CATEGORIES)

    @classmethod
    def of_fit(cls, fit: Fit) -> "Scenario":
        if fit.model.population == "gp":
            raise InputError(
                "Simulating from a Gaussian process would need covariates. Use a fit without them."
            )
        counts = fit.counts
        categories = None if counts.category_code is None else (counts.categories[0], counts.categories[1])
        return cls(fit.model.likelihood, counts.design, posterior_means(fit), categories, counts.groups)

    @classmethod
    def of_design(cls, design: Design, likelihood: str = "2ht") -> "Scenario":
        """No effects at all. The grand means are the paper's, and each weight varies as its kind does there."""
        paper, kind = paper_parameters(likelihood), ["part", "kind"]
        typical = (
            PAPER_DESIGN.weights.assign(mean=paper["mean"][0], sd=paper["sd"])
            .groupby(kind)[["mean", "sd"]]
            .mean()
        )
        weights = design.weights.join(typical, on=kind)
        # A phase's weight is summed over the conditions.
        summed = np.where(
            weights["kind"] == "phase", len(design.conditions) / len(PAPER_DESIGN.conditions), 1
        )
        parameters = {
            "mean": np.where(weights["kind"] == "mean", weights["mean"], 0)[None],
            "share": np.ones(1),
            "sd": weights["sd"].to_numpy() * summed,
            "correlation": np.eye(len(weights)),
        }
        return cls(likelihood, design, parameters)

    @property
    def mean(self) -> NDArray[np.float64]:
        return overall_moments(self.parameters)[0]

    @property
    def has_subgroups(self) -> bool:
        return len(self.parameters["share"]) > 1

    def stating(
        self,
        *,
        memory: float | None = None,
        bias: float | None = None,
        effects: Mapping[str, float] | None = None,
        effect_sd: float | None = None,
    ) -> "Scenario":
        """The same, with other grand means, condition effects, or SD of those effects over participants.

        An effect is named by its phase, by its condition, or as ``phase:condition``; "" names them all. The more
        specific name wins.
        """
        weights, wanted = self.design.weights, self.mean.copy()
        for position, name, value in ((0, "memory", memory), (self.design.n_old_cells, "bias", bias)):
            if value is not None:
                wanted[position] = self._weight(name, value)
        is_effect = ((weights["part"] == "memory") & (weights["kind"] == "condition")).to_numpy()
        names = np.array(
            [("", row.phase, row.condition, f"{row.phase}:{row.condition}") for row in weights.itertuples()]
        )
        for name, value in sorted(
            (effects or {}).items(), key=lambda effect: (bool(effect[0]), ":" in effect[0])
        ):
            named = is_effect & (names == name).any(axis=1)
            if not named.any():
                valid = (
                    ", ".join(dict.fromkeys(filter(None, names[is_effect, 1:3].ravel())))
                    or "none (one condition)"
                )
                raise InputError(
                    f"There is no condition effect for {name!r}. There are effects for: {valid}."
                )
            wanted[named] = value
        sd = (
            self.parameters["sd"]
            if effect_sd is None
            else np.where(is_effect, effect_sd, self.parameters["sd"])
        )
        if not (np.isfinite([wanted, sd]).all() and (sd >= 0).all()):
            raise InputError("Effects must be finite numbers, and their SD cannot be negative.")
        return replace(
            self,
            parameters={**self.parameters, "mean": self.parameters["mean"] + wanted - self.mean, "sd": sd},
        )

    def simulate(
        self, participants: int, trials: int, rng: np.random.Generator, *, new_trials: int | None = None
    ) -> tuple[Counts, NDArray[np.float64]]:
        """The counts, and each participant's true weights as (participant, weight), category effects apart."""
        plan = plan_counts(
            self.design, participants, trials=trials, new_trials=new_trials, categories=self.categories
        )
        if self.groups:
            # In pairs, so that each group has both assignments of the categories.
            members = np.array(self.groups)[np.arange(participants) // 2 % len(self.groups)]
            plan = replace(plan, participants=plan.participants.assign(group=members), groups=self.groups)
        data = lay_out(plan)
        weights = draw_weights(self.parameters, data, self.design, rng)
        own = weights - nuisance_shift(self.parameters, data, self.design)
        return draw_answers(self._model.definition, plan, weights, rng), own.T

    @property
    def _model(self) -> Model:
        return Model.preset(likelihood=self.likelihood)

    def _weight(self, name: str, value: float) -> float:
        if not self._model.scale.log_odds:
            return value
        if not 0 < value < 1:
            raise InputError(
                f"In this model {name} is a probability, so it lies between 0 and 1, not at {value}."
            )
        return float(logit(value))
