"""Known parameters come back from data simulated with them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from oldnew.data.design import Design
from oldnew.data.plan import plan_counts
from oldnew.inference.fitting import fit_task
from oldnew.inference.runner import Runner
from oldnew.inference.task import Sampling, Task
from oldnew.models.basis import Basis
from oldnew.models.estimates import paper_parameters
from oldnew.models.likelihoods import LIKELIHOODS
from oldnew.models.model import Model
from oldnew.models.simulation import draw_answers
from oldnew.results.subgroups import judge_subgroups

PLAN = plan_counts(Design(), 128, trials=120)
HERE = Runner(workers=1, progress=False)


def answers(memory, rng):
    return draw_answers(LIKELIHOODS["2ht"], PLAN, np.array([memory, rng.normal(-0.8, 0.4, len(PLAN))]), rng)


def test_one_population(small_fit):
    truth = paper_parameters("2ht")
    errors = []
    for name in ("mean", "sd", "category_effect"):
        draws = small_fit.posterior[name]
        errors += [
            *((draws.mean(("chain", "draw")) - truth[name]) / draws.std(("chain", "draw"))).to_numpy().ravel()
        ]
    # The paper's prior holds SDs near 0.5, so the two large ones come out low with so few people.
    assert np.median(np.abs(errors)) < 1.2
    assert np.abs(errors).max() < 4
    assert small_fit.posterior["mean"].std(("chain", "draw")).max() < 0.35


def test_well_separated_groups_are_found_with_their_share_means_and_members():
    rng = np.random.default_rng(1)
    high = np.arange(len(PLAN)) < 48
    counts = answers(np.where(high, 1.5, -1.0) + rng.normal(0, 0.25, len(PLAN)), rng)
    evidence = judge_subgroups(counts, depth="draft", runner=HERE)
    assert evidence.verdict == "two groups"
    means = evidence.mixture.posterior.mean(("chain", "draw"))
    np.testing.assert_allclose(means["share"], [0.375, 0.625], atol=0.03)
    np.testing.assert_allclose(means["mean"].sel(weight="memory"), [1.5, -1.0], atol=0.15)
    membership = evidence.mixture.participants["membership"].sel(subgroup=1).mean(("chain", "draw"))
    assert ((membership > 0.5) == high).all()


def test_a_skewed_population_is_not_two_groups():
    rng = np.random.default_rng(1)
    counts = answers(rng.gamma(2, 0.6, len(PLAN)) - 1.2, rng)
    assert judge_subgroups(counts, depth=None, runner=HERE).verdict != "two groups"


def test_the_gaussian_process_finds_a_known_curve_and_drops_those_without_a_value():
    rng = np.random.default_rng(1)
    x = pd.DataFrame({"x": rng.uniform(-3, 3, len(PLAN))}, PLAN.participants.index)
    counts = answers(np.sin(x["x"].to_numpy()) + rng.normal(0, 0.2, len(PLAN)), rng)
    sampling = replace(Sampling.at("draft"), scored_draws=0)
    fit = fit_task(Task(Model.preset(population="gp"), counts, sampling, x.iloc[3:]))
    assert len(fit.counts) == len(PLAN) - 3
    grid, memory = (
        pd.DataFrame({"x": np.linspace(-2.7, 2.7, 19)}),
        fit.posterior.sel(weight="memory").mean(("chain", "draw")),
    )
    curve = memory["mean"].item() + memory["curve"].to_numpy() @ Basis.of(fit.task.covariates).shape_at(grid)
    np.testing.assert_allclose(curve, np.sin(grid["x"]), atol=0.25)
    # Without the curve, participants would differ by an SD of 0.75.
    assert memory["sd"].item() < 0.3
