"""A model for one design: its labelled weights, and how they make each parameter's value in each cell."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oldnew.data.counts import Counts
from oldnew.data.design import Design, Factor
from oldnew.errors import InputError
from oldnew.models.basis import Basis
from oldnew.models.coding import Matrix, constant, each_level, even_steps, of_term, steps
from oldnew.models.family import Parameter
from oldnew.models.formula import Formula, Term
from oldnew.models.maths import Array
from oldnew.models.model import Model
from oldnew.models.terms import prior_of, scopes, within_people


class Weight(NamedTuple):
    """A mean or a contrast of cells. `slope` is the number of the trial that multiplies it, if there is one."""

    label: str
    parameter: str
    term: Term
    slope: str
    varies: bool


class Shift(NamedTuple):
    """A coefficient between participants: it adds `groups`, times the person's `slope` if any, to one weight."""

    weight: int
    term: Term
    groups: Matrix
    slope: str


class Grid(NamedTuple):
    """Which rows of `Structure.matrix` give a parameter's values, and their shape as (pool, kind)."""

    rows: slice
    shape: tuple[int, int]


@dataclass(frozen=True, eq=False)
class Structure:
    """All that turns weights into predictions. A saved fit stores it.

    Parameters
    ----------
    coding
        (cell of the first tree, weight): what one unit of a weight adds to its parameter.
    standards
        Each slope's centre and SD. Its weights are per SD.
    """

    model: Model
    design: Design
    weights: tuple[Weight, ...]
    coding: Matrix
    standards: dict[str, tuple[float, float]]
    basis: Basis | None = None

    @classmethod
    def of(cls, model: Model, counts: Counts, covariates: pd.DataFrame | None = None) -> Self:
        """`model` has its formulas spelt out, by `Model.for_data`."""
        design, formulas = counts.design, {formula.parameter: formula for formula in model.formulas}
        for named_factors in (False, True):
            coded = [
                column
                for parameter in model.family.all_parameters(design.scales)
                for column in _columns(parameter, formulas[parameter.called], model, design, named_factors)
            ]
            weights = tuple(weight for weight, _ in coded)
            if len({weight.label for weight in weights}) == len(weights):
                break
        else:
            raise InputError("A slope or a level has the name of one of the model's parameters. Rename it.")
        basis = None if covariates is None else Basis.of(covariates)
        coding = np.column_stack([column for _, column in coded])
        return cls(model, design, weights, coding, dict(_standards(counts)), basis)

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        return {each.name: each for each in self.model.family.all_parameters(self.design.scales)}

    @cached_property
    def formulas(self) -> dict[str, Formula]:
        """By the name of each parameter."""
        stated = {formula.parameter: formula for formula in self.model.formulas}
        return {name: stated[parameter.called] for name, parameter in self.parameters.items()}

    @property
    def labels(self) -> list[str]:
        return [weight.label for weight in self.weights]

    @cached_property
    def varies(self) -> NDArray[np.bool_]:
        return np.array([weight.varies for weight in self.weights])

    @cached_property
    def in_profile(self) -> NDArray[np.bool_]:
        """The weights of memory, as against those of bias or of the rating scale."""
        return np.array([self.parameters[weight.parameter].profile for weight in self.weights])

    @property
    def typical_weights(self) -> Matrix:
        """No effects, and each parameter at the centre of its default prior."""
        centres = [0 if each.term else self.parameters[each.parameter].prior[0] for each in self.weights]
        return np.array(centres, float)

    @cached_property
    def parts(self) -> list[str]:
        """The parameters on which categories and items can act."""
        return [name for name, parameter in self.parameters.items() if parameter.crossed]

    @cached_property
    def item_parts(self) -> list[str]:
        return [name for name in self.parts if self.formulas[name].items]

    @property
    def factors(self) -> tuple[Factor, ...]:
        """Those of the cells, and then any that the population's means can differ by."""
        return self.design.within + (self.design.between if self.shifts else ())

    @property
    def trial_slopes(self) -> list[str]:
        return list(dict.fromkeys(weight.slope for weight in self.weights if weight.slope))

    @property
    def person_slopes(self) -> list[str]:
        return list(dict.fromkeys(shift.slope for shift in self.shifts if shift.slope))

    def sd_of(self, predictors: Sequence[str]) -> float:
        """The product of the SDs of the slopes among them."""
        return float(np.prod([sd for name, (_, sd) in self.standards.items() if name in predictors]))

    def of_parameter(self, parameter: str, slope: str = "") -> NDArray[np.bool_]:
        return np.array([(weight.parameter, weight.slope) == (parameter, slope) for weight in self.weights])

    def to_cells(self, parameter: str, slope: str = "") -> Matrix:
        """(cell of the first tree, weight): the parameter's values or, with `slope`, their change per SD of that."""
        return self.coding * self.of_parameter(parameter, slope)

    @cached_property
    def grids(self) -> dict[tuple[str, str], Grid]:
        """By parameter and slope. A value that is the same in many cells is computed once."""
        grids, start, pools = {}, 0, self.design.n_pools
        for name, slope in dict.fromkeys((weight.parameter, weight.slope) for weight in self.weights):
            parameter = self.parameters[name]
            shape = (pools, len(self.coding) // pools if parameter.by_kind else 1)
            if not parameter.crossed and self.of_parameter(name, slope).sum() == 1:
                shape = (1, 1)
            grids[name, slope] = Grid(slice(start, start := start + shape[0] * shape[1]), shape)
        return grids

    @cached_property
    def matrix(self) -> Matrix:
        """From weights to the rows of all `grids`."""
        by_pool = {
            key: self.to_cells(*key).reshape(self.design.n_pools, -1, len(self.weights)) for key in self.grids
        }
        cut = (by_pool[key][:pools, :kinds] for key, (_, (pools, kinds)) in self.grids.items())
        return np.vstack([grid.reshape(-1, len(self.weights)) for grid in cut])

    def as_grids(self, values: Array) -> dict[tuple[str, str], Array]:
        """From (..., row of `matrix`, participant) to each of `grids` as (..., pool, kind, 1, participant)."""
        leading = values.shape[:-2] if values.ndim > 2 else ()
        return {
            key: values[..., rows, :].reshape((*leading, *shape, 1, -1))
            for key, (rows, shape) in self.grids.items()
        }

    @cached_property
    def shifts(self) -> tuple[Shift, ...]:
        """The coefficients of the terms that hold a factor or a slope between participants."""
        scope, slopes, shifts = scopes(self.design), {slope.name for slope in self.design.slopes}, []
        for position, weight in enumerate(self.weights):
            for term in self.formulas[weight.parameter].terms:
                between = [name for name in term if scope[name] == "between"]
                if between and set(term) - set(between) == set(weight.term):
                    slope = "".join(slopes.intersection(between))
                    _, rows = of_term(between, self.design.between, even_steps, constant)
                    shifts += [Shift(position, term, groups, slope) for groups in rows]
        return tuple(shifts)

    def normal_priors(self) -> Matrix:
        """The centres and the SDs of the priors: on each weight's population mean, and then on each shift."""
        means = {name: f"{parameter.called}_mean" for name, parameter in self.parameters.items()}
        names = [
            prior_of(each.term, self.design) if each.term else means[each.parameter] for each in self.weights
        ]
        names += [prior_of(shift.term, self.design) for shift in self.shifts]
        return np.array([list(self.model.priors[name].arguments.values()) for name in names]).T


def _columns(
    parameter: Parameter, formula: Formula, model: Model, design: Design, named_factors: bool
) -> Iterator[tuple[Weight, Matrix]]:
    within, slopes = within_people(formula.terms, design), {slope.name for slope in design.slopes}
    prefix = "" if parameter.name == "memory" else f"{parameter.name}: "
    nested = model.coding == "paper" and within == formula.varying == _PAPER_TERMS
    for term in sorted(within, key=lambda term: sorted(slopes.intersection(term))):
        if nested and term == ("condition",):
            continue
        taken, rows = of_term(term, design.within, steps, constant)
        labels = [
            " × ".join(f"{name}: " * (named_factors and name in row) + row.get(name, name) for name in term)
            for row in taken
        ]
        if nested and term:
            labels, rows = _as_in_the_paper(term, design, labels, rows)
        slope = "".join(slopes.intersection(term))
        for label, row in zip(labels, rows, strict=True):
            name = prefix + label if term else parameter.name
            yield Weight(name, parameter.name, term, slope, term in (formula.varying or ())), row


_PAPER_TERMS = ((), ("phase",), ("condition",), ("phase", "condition"))


def _as_in_the_paper(term: Term, design: Design, labels: list[str], rows: Matrix) -> tuple[list[str], Matrix]:
    """A phase's weight is summed over the conditions, and each phase has its own condition effect."""
    if term == ("phase",):
        return labels, rows / len(design.levels("condition"))
    taken, rows = of_term(
        term, design.within, lambda f: (each_level if f.name == "phase" else steps)(f), constant
    )
    return [f"{row['condition']}, {row['phase']}" for row in taken], rows


def _standards(counts: Counts) -> Iterator[tuple[str, tuple[float, float]]]:
    for slope in counts.design.slopes:
        if slope.scope == "between":
            values, trials = counts.participants[slope.name].to_numpy(float), np.ones(len(counts))
        else:
            values, trials = counts.rows[slope.name].to_numpy(float), counts.n.sum(axis=1)
        known = np.isfinite(values)
        centre = np.average(values[known], weights=trials[known])
        sd = np.average((values[known] - centre) ** 2, weights=trials[known]) ** 0.5
        if not sd > 1e-9 * abs(centre):
            raise InputError(f"{slope.name!r} has one value throughout, so its slope cannot be identified.")
        yield slope.name, (float(centre), float(sd))
