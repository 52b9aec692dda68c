"""One data set as the test sees it, and others like it that are drawn from a population of a chosen shape."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from threadpoolctl import threadpool_limits

from oldnew.inference.task import Task
from oldnew.models.approximation import Approximation, approximate
from oldnew.models.conditional import Values
from oldnew.models.layout import Layout
from oldnew.models.multinomial import row_probabilities
from oldnew.models.parameters import square_root
from oldnew.results.subgroups.positions import Positions, direction, measures, positions
from oldnew.results.subgroups.ratios import against_normal, best_single_peak, standing
from oldnew.results.subgroups.shapes import Groups, Shape

# The same few for the data and for every simulation: what they leave undone costs power, and not validity.
ROUNDS = 5
# For the population that is simulated from.
THOROUGH_ROUNDS = 30


class Statistics(NamedTuple):
    """The log ratios of two groups, in the direction that gives more. `standing` is that of the simulated groups."""

    against_normal: float
    against_peaks: float
    standing: float = np.nan


@dataclass(frozen=True, eq=False)
class Sample:
    """The participants' `positions` by direction, and the fitted normal population that simulations start from."""

    positions: dict[str, Positions]
    directions: dict[str, Values]
    measures: dict[str, Values]
    layout: Layout
    trials: np.ndarray
    means: Values
    covariance: Values

    @classmethod
    def of(cls, task: Task) -> Self:
        """Slopes of the trials are left out. Item effects are taken out of the data, and are not simulated."""
        task = _without(task, task.structure.trial_slopes, items=bool(task.structure.item_parts))
        layout, plain = task.layout(), _without(task, [], items=False)
        fitted = approximate(layout, rounds=THOROUGH_ROUNDS)
        rows = measures(task.structure)
        directions = {name: direction(each, fitted.covariance) for name, each in rows.items()}
        seen = fitted if task.structure.item_parts else approximate(layout, rounds=ROUNDS)
        located, trials = _positions(seen, rows, directions), plain.counts.n.sum(axis=1)
        return cls(located, directions, rows, plain.layout(), trials, fitted.means, fitted.covariance)

    def draw_weights(self, along: str, shape: Shape, rng: np.random.Generator) -> Values:
        """New participants, as (participant, weight), with the same means and covariance but another shape."""
        deviations = rng.normal(size=self.means.shape) @ square_root(self.covariance)
        return self.means + reshaped(deviations, self.covariance, self.directions[along], shape, rng)

    def draw_positions(self, along: str, shape: Shape, rng: np.random.Generator) -> dict[str, Positions]:
        """Answers from the exact model, taken through every step that the data were."""
        chances = row_probabilities(self.layout, self.draw_weights(along, shape, rng).T, {})
        return self.locate(rng.multinomial(self.trials, chances))

    def locate(self, n: np.ndarray) -> dict[str, Positions]:
        """The positions for other answers to the same trials, given as (row, answer)."""
        return _positions(
            approximate(self.layout.with_answers(n), rounds=ROUNDS), self.measures, self.directions
        )

    def simulate(self, along: str, shape: Shape, size: int, seed: list[int]) -> list[Statistics]:
        rng = np.random.default_rng(seed)
        with threadpool_limits(1):
            drawn = [self.draw_positions(along, shape, rng) for _ in range(size)]
            return [
                statistics(each)._replace(
                    standing=standing(each[along], shape) if isinstance(shape, Groups) else np.nan
                )
                for each in drawn
            ]


def reshaped(
    deviations: Values, covariance: Values, row: Values, shape: Shape, rng: np.random.Generator
) -> Values:
    """Normal deviations, as (participant, weight), with another shape along a direction and the same covariance."""
    return deviations + np.outer(shape.draw(rng, len(deviations)) - deviations @ row, covariance @ row)


def statistics(located: dict[str, Positions]) -> Statistics:
    ratios = np.array([(against_normal(each), best_single_peak(each)) for each in located.values()])
    return Statistics(float(ratios[:, 0].max()), float((ratios[:, 0] - ratios[:, 1]).max()))


def _positions(
    population: Approximation, rows: dict[str, Values], like: dict[str, Values]
) -> dict[str, Positions]:
    """Each direction is found anew."""
    return {
        name: positions(population, direction(rows[name], population.covariance, like[name])) for name in rows
    }


def _without(task: Task, slopes: list[str], *, items: bool) -> Task:
    def kept(terms: tuple[tuple[str, ...], ...] | None) -> tuple[tuple[str, ...], ...]:
        return tuple(term for term in terms or () if not set(term) & set(slopes))

    formulas = tuple(
        replace(each, terms=kept(each.terms), varying=kept(each.varying), items=each.items and items)
        for each in task.model.formulas
    )
    if formulas == task.model.formulas:
        return task
    return replace(task, model=replace(task.model, formulas=formulas, items=None if items else False))
