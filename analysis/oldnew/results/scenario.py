"""What is assumed to be true in a study that has not been run: from the paper, from a fit, or from a design."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from oldnew.data.counts import Counts
from oldnew.data.design import Design
from oldnew.data.plan import plan_counts, trial_by_trial, with_numbers
from oldnew.errors import InputError
from oldnew.inference.fit import Fit
from oldnew.inference.prediction import posterior_means
from oldnew.models.estimates import PAPER_CATEGORIES, PAPER_DESIGN, PAPER_SCALE, paper_parameters
from oldnew.models.layout import Layout
from oldnew.models.model import Model
from oldnew.models.multinomial import draw_answers
from oldnew.models.parameters import Parameters, between_effects, nuisance_shift
from oldnew.models.simulation import draw_weights, with_items
from oldnew.models.structure import Structure, Weight
from oldnew.models.terms import row_predictors

# Where the paper has no estimate, a weight varies over participants, and a parameter over items, by this many units.
USUAL_SD = 0.5


@dataclass(frozen=True, eq=False)
class Scenario:
    """A model, a design and their population. A planned study is a single one, so it has no study effect."""

    structure: Structure
    parameters: Parameters
    categories: tuple[str, str] | None = None

    @classmethod
    def of_paper(cls, model: Model) -> Self:
        if (parameters := paper_parameters(model)) is None:
            raise InputError(
                f"The paper's data have no estimates for this model ({model.title}). State a design."
            )
        design = PAPER_DESIGN.rated(PAPER_SCALE) if model.family.kind == "ratings" else PAPER_DESIGN
        structure = _structure(replace(model, formulas=(), items=False), design, PAPER_CATEGORIES)
        return cls(structure, parameters, PAPER_CATEGORIES)

    @classmethod
    def of_fit(cls, fit: Fit) -> Self:
        if fit.model.population.has_curves:
            raise InputError(
                "Simulating from a Gaussian process would need covariates. Use a fit without them."
            )
        if len(fit.counts.design.scales) > 1:
            raise InputError("A planned study has one rating scale. Use a fit to the studies that had it.")
        if "category_effect" not in fit.posterior:
            return cls(fit.structure, posterior_means(fit))
        first, second = fit.counts.categories
        return cls(fit.structure, posterior_means(fit), (first, second))

    @classmethod
    def of_design(cls, design: Design, model: Model) -> Self:
        """No effects at all. The grand means are the paper's, and each weight varies as its kind does there."""
        structure = _structure(model, design)
        mean, sd = structure.typical_weights, np.full(len(structure.weights), USUAL_SD * model.family.unit)
        if paper_parameters(model) is not None:
            for place, estimates in _like_the_paper(structure, cls.of_paper(model)):
                mean[place], sd[place] = estimates
        parameters = {
            "mean": mean[None],
            "share": np.ones(1),
            "sd": sd * structure.varies,
            "correlation": np.eye(len(sd)),
        }
        if structure.shifts:
            parameters |= between_effects(structure, np.zeros(len(structure.shifts)))
        if size := len(structure.item_parts):
            parameters |= {
                "item_sd": np.full(size, USUAL_SD * model.family.unit),
                "item_correlation": np.eye(size),
            }
        return cls(structure, parameters)

    @property
    def has_subgroups(self) -> bool:
        return self.structure.model.population.has_subgroups

    def simulate(
        self, participants: int, trials: int, rng: np.random.Generator, *, new_trials: int | None = None
    ) -> tuple[Counts, NDArray[np.float64]]:
        """The counts, and each participant's true weights as (participant, weight), category effects apart."""
        structure = self.structure
        plan = plan_counts(
            structure.design, participants, trials=trials, new_trials=new_trials, categories=self.categories
        )
        if of_trials := row_predictors(structure.model.formulas, structure.design):
            plan = trial_by_trial(plan)
        plan = with_numbers(plan, structure.standards, rng)
        layout = Layout.of(structure, plan)
        weights = draw_weights(self.parameters, layout, rng)
        counts = draw_answers(layout, plan, weights, with_items(self.parameters, layout, rng), rng)
        own = weights - nuisance_shift(self.parameters, layout)
        return counts.added_up(of_trials), own.T


def _structure(model: Model, design: Design, categories: tuple[str, str] | None = None) -> Structure:
    """With the paper's coding, and slopes along standard normal predictors."""
    standards = {slope.name: (0.0, 1.0) for slope in design.slopes}
    plan = trial_by_trial(plan_counts(design, 4 * design.n_groups, trials=2, categories=categories))
    plan = with_numbers(plan, standards, np.random.default_rng(0))
    model = replace(model, coding="paper", items=bool(model.items)).for_data(plan)
    return replace(Structure.of(model, plan), standards=standards)


def _like_the_paper(structure: Structure, paper: Scenario) -> Iterator[tuple[int, tuple[float, float]]]:
    """The position, the mean and the SD of each weight of a kind that the paper has."""
    for place, weight in enumerate(structure.weights):
        like = [_kind(each) == _kind(weight) for each in paper.structure.weights]
        if weight.slope or not any(like):
            continue
        mean = 0 if weight.term else paper.parameters["mean"][0, like].mean()
        sd = paper.parameters["sd"][like].mean()
        if weight.term == ("phase",):
            # In the paper's coding such a weight is summed over the conditions, however many they are.
            sd *= _reach(paper.structure, like) / _reach(structure, [place])
        yield place, (mean, sd)


def _kind(weight: Weight) -> tuple[str, str]:
    return weight.parameter, "phase" if weight.term == ("phase",) else "effect" if weight.term else "mean"


def _reach(structure: Structure, weights: list[bool] | list[int]) -> float:
    """How far one unit of a phase's weight moves that phase from the one before."""
    return float(np.ptp(structure.coding[:, weights], axis=0).mean())
