"""How often the subgroup test gives each verdict on data of the paper's size whose truth is known."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray
from oldnew.models.likelihoods import LIKELIHOODS
from oldnew.results.populations import NORMAL, UNIMODAL, candidates, compare_populations

from oldnew.data.counts import Counts
from oldnew.models.estimates import PAPER_DESIGN, paper_parameters
from oldnew.models.layout import lay_out
from oldnew.models.parameters import covariance, overall_moments
from oldnew.models.simulation import draw_answers, draw_weights
from oldnew.results.subgroups import Evidence, judge_each
from paper.analyses.axis import main_axis
from paper.data.simulated import paper_plan
from paper.edition import Edition

DATA_SETS = 20
CLEAR_SEPARATION = 3
GUESSERS = 0.05
# For these the question is only whether two groups are reported, so the costly second step is left out.
FIRST_STEP_ONLY = ("one skewed population", "one flat population", "5% pure guessers")

Weights = NDArray[np.float64]


def normal(rng: Generator) -> Weights:
    return draw_weights(paper_parameters("2ht"), lay_out(paper_plan()), PAPER_DESIGN, rng)


def reshaped(rng: Generator, standardised: Callable[[Generator, int], Weights]) -> Weights:
    """The normal population with another shape along its main axis, but the same mean and covariance."""
    one, data = paper_parameters("2ht"), lay_out(paper_plan())
    axis = main_axis(covariance(one), PAPER_DESIGN)
    rest = covariance(one) - np.outer(axis, axis)
    sd = np.sqrt(np.diag(rest))
    weights = draw_weights({**one, "sd": sd, "correlation": rest / np.outer(sd, sd)}, data, PAPER_DESIGN, rng)
    return weights + np.outer(axis, standardised(rng, weights.shape[1]))


def groups(rng: Generator, *, separation: float, correlated: bool) -> Weights:
    """The paper's two groups, that many times as far apart; if correlated, each is spread like the whole sample."""
    two, one = paper_parameters("mixture"), paper_parameters("2ht")
    centre = overall_moments(two)[0]
    parameters = {**two, "mean": centre + separation * (two["mean"] - centre)}
    if correlated:
        parameters |= {"sd": one["sd"], "correlation": one["correlation"]}
    return draw_weights(parameters, lay_out(paper_plan()), PAPER_DESIGN, rng)


def with_guessers(rng: Generator) -> Weights:
    weights = normal(rng)
    guessers = rng.choice(weights.shape[1], round(GUESSERS * weights.shape[1]), replace=False)
    # So low a grand mean leaves no recognition in any cell.
    weights[0, guessers] = -30
    return weights


CASES: dict[str, Callable[[Generator], Weights]] = {
    "one normal population": normal,
    "one skewed population": partial(
        reshaped, standardised=lambda rng, n: (rng.gamma(2, size=n) - 2) / 2**0.5
    ),
    "one flat population": partial(reshaped, standardised=lambda rng, n: rng.uniform(-(3**0.5), 3**0.5, n)),
    "clear groups, uncorrelated within": partial(groups, separation=CLEAR_SEPARATION, correlated=False),
    "clear groups, correlated within": partial(groups, separation=CLEAR_SEPARATION, correlated=True),
    "groups as close as the paper's": partial(groups, separation=1, correlated=False),
    "5% pure guessers": with_guessers,
}


def simulate_case(case: str, seed: int, number: int) -> tuple[Counts, int]:
    """A data set, and the seed for its fits."""
    rng = np.random.default_rng([seed, list(CASES).index(case), number])
    return draw_answers(LIKELIHOODS["2ht"], paper_plan(), CASES[case](rng), rng), int(rng.integers(2**31))


def run(edition: Edition) -> pd.DataFrame:
    """One row a data set: its verdict, and the mixture's gain over each rival in standard errors."""
    rows = []
    for case in CASES:
        datasets = [simulate_case(case, edition.seed, number) for number in range(DATA_SETS)]
        if case in FIRST_STEP_ONLY:
            found = [Evidence(each) for each in compare_populations(datasets, candidates(), edition.runner)]
        else:
            found = judge_each(datasets, candidates(), edition.runner)
        for evidence in found:
            unfinished = case in FIRST_STEP_ONLY and not evidence.comparison.two_groups
            gains = {
                f"z_{name}": evidence.comparison.gain(rival)
                for name, rival in (("normal", NORMAL), ("unimodal", UNIMODAL))
            }
            rows.append(
                {
                    "case": case,
                    "verdict": "not two groups" if unfinished else evidence.verdict,
                    "mixture": evidence.comparison.mixture,
                    **{name: gain.z if gain else np.nan for name, gain in gains.items()},
                    "replicates": len(evidence.simulated),
                    "failed_replicates": int(np.isnan(evidence.simulated).sum()),
                }
            )
    return pd.DataFrame(rows)
