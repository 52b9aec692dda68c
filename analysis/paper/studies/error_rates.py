"""How often the subgroup test gives each verdict, on data of the paper's design whose truth is known."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray

from oldnew.data.plan import plan_counts
from oldnew.inference.runner import Runner
from oldnew.inference.task import Sampling, Task
from oldnew.models.estimates import PAPER_CATEGORIES, PAPER_DESIGN, PAPER_STUDY_SIZES, paper_parameters
from oldnew.models.layout import Layout
from oldnew.models.model import Model
from oldnew.models.multinomial import draw_answers
from oldnew.models.parameters import Parameters, covariance, expected_weights, overall_moments
from oldnew.models.simulation import draw_weights
from oldnew.results.subgroups.calibration import Calibration
from oldnew.results.subgroups.evidence import Evidence, weigh, weigh_subgroups
from oldnew.results.subgroups.inversion import LEVEL
from oldnew.results.subgroups.positions import MAIN_AXIS, direction, measures
from oldnew.results.subgroups.sample import Sample, reshaped
from oldnew.results.subgroups.shapes import NORMAL, OTHER_PEAKS, Groups, Shape
from paper.edition import Edition

# The rule was designed on data sets from the seed 0, and fixed before any from this one were drawn.
SEED = 2027
DATA_SETS, FULL_TESTS = 200, 4
SIZES = {50: (50,), 285: PAPER_STUDY_SIZES}
CLEAR_SEPARATION, GUESSERS, LIKING = 3, 0.05, 0.6
MODEL = Model.preset("paper")

Weights = NDArray[np.float64]


class Case(NamedTuple):
    """`wrong` is the verdict that would be an error, where the test promises to give it rarely."""

    draw: Callable[[Layout, Generator], Weights]
    wrong: str = ""
    analysed_with: Model = MODEL


def estimates(population: str = "normal") -> Parameters:
    return paper_parameters(Model.preset("paper", population=population)) or {}


def shaped(shape: Shape, layout: Layout, rng: Generator) -> Weights:
    """The paper's one population, with its mean and covariance but this shape along its main axis."""
    one = estimates()
    row = direction(measures(layout.structure)[MAIN_AXIS], covariance(one))
    means = expected_weights(one, layout)[0]
    return means + reshaped((draw_weights(one, layout, rng) - means).T, covariance(one), row, shape, rng).T


def groups(layout: Layout, rng: Generator, *, separation: float, correlated: bool = False) -> Weights:
    """The paper's two groups, that many times as far apart; if correlated, each is spread like the whole sample."""
    two = estimates("mixture")
    centre, within = overall_moments(two)[0], estimates() if correlated else two
    changed = {"mean": centre + separation * (two["mean"] - centre)} | {
        name: within[name] for name in ("sd", "correlation")
    }
    return draw_weights({**two, **changed}, layout, rng)


def groups_with_liking(layout: Layout, rng: Generator) -> Weights:
    """The paper's two groups, within which the three phases' condition effects go together."""
    two = estimates("mixture")
    is_effect = np.array([weight.term == ("phase", "condition") for weight in layout.structure.weights])
    pairs = np.outer(is_effect, is_effect) & ~np.eye(len(is_effect), dtype=bool)
    return draw_weights({**two, "correlation": np.where(pairs, LIKING, two["correlation"])}, layout, rng)


def with_guessers(layout: Layout, rng: Generator) -> Weights:
    weights = shaped(NORMAL, layout, rng)
    guessers = rng.choice(weights.shape[1], round(GUESSERS * weights.shape[1]), replace=False)
    # So low a grand mean leaves no recognition in any cell.
    weights[layout.structure.labels.index("memory"), guessers] = -30
    return weights


TWO, ONE = "two groups", "one population"
CASES = {
    "normal": Case(partial(shaped, NORMAL), TWO),
    "flat": Case(partial(shaped, OTHER_PEAKS[0]), TWO),
    "skewed": Case(partial(shaped, OTHER_PEAKS[1]), TWO),
    "normal, analysed with the mean rule": Case(partial(shaped, NORMAL), TWO, Model.preset()),
    "5% pure guessers": Case(with_guessers),
    "the paper's groups": Case(partial(groups, separation=1), ONE),
    "the paper's groups, correlated within": Case(groups_with_liking, ONE),
    "a gap of 5, correlated within": Case(partial(shaped, Groups(0.5, 5)), ONE),
    "clear groups": Case(partial(groups, separation=CLEAR_SEPARATION), ONE),
    "clear groups, correlated within": Case(
        partial(groups, separation=CLEAR_SEPARATION, correlated=True), ONE
    ),
}
# For these, the first data sets also get a test with simulations of their own: 20 at each size.
FULLY_TESTED = ("normal", "flat", "skewed", "the paper's groups", "a gap of 5, correlated within")


def run(edition: Edition, *, seed: int = SEED, data_sets: int = DATA_SETS) -> pd.DataFrame:
    """One row for each case and size: how often each verdict was given, and how the full tests compare."""
    jobs = [(case, size, seed, data_sets) for size in sorted(SIZES, reverse=True) for case in CASES]
    return pd.DataFrame(edition.runner.map(tally, jobs, label="Error rates"))


def simulate(case: str, size: int, seed: int, number: int) -> Task:
    rng = np.random.default_rng([seed, list(CASES).index(case), size, number])
    plan = Task(MODEL, plan_counts(PAPER_DESIGN, SIZES[size], categories=PAPER_CATEGORIES))
    layout = plan.layout()
    counts = draw_answers(layout, plan.counts, CASES[case].draw(layout, rng), {}, rng)
    return Task(CASES[case].analysed_with, counts, replace(Sampling.at(), seed=int(rng.integers(2**31))))


def tally(case: str, size: int, seed: int, data_sets: int) -> dict[str, object]:
    """The data sets share the simulations of one more, which is not itself counted."""
    runner, tasks = (
        Runner(workers=1, progress=False),
        [simulate(case, size, seed, n) for n in range(data_sets + 1)],
    )
    shared = Calibration(Sample.of(tasks.pop()), seed, runner)
    found = [weigh(shared.sample.locate(task.counts.n), shared, precise=False) for task in tasks]
    full = [
        weigh_subgroups(task, runner, precise=False) for task in tasks[: FULL_TESTS * (case in FULLY_TESTED)]
    ]
    return {
        "case": case,
        "participants": size,
        "wrong": CASES[case].wrong,
        "data_sets": data_sets,
        **{verdict.replace(" ", "_"): _count(found, verdict) for verdict in (TWO, ONE, "undecided")},
        "normal_rejected": sum(each.normal.p <= LEVEL for each in found),
        "full_tests": len(full),
        "full_agree": sum(own.verdict == other.verdict for own, other in zip(full, found, strict=False)),
        "full_wrong": _count(full, CASES[case].wrong),
    }


def _count(found: list[Evidence], verdict: str) -> int:
    return sum(each.verdict == verdict for each in found)
