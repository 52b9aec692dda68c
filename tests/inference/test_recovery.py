"""Known parameters come back from data simulated with them."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import norm

import oldnew
from oldnew.inference.fitting import fit_task
from oldnew.models.estimates import paper_parameters
from oldnew.results.curves import curve_draws
from tests.experiments import DEPTH, KINDS, SOURCE_EQUAL, SOURCE_TREE, sourced, task_for, task_of, trials

PEOPLE = [f"p{number:03}" for number in range(128)]


def answers(memory, rng):
    """The 2HT with one cell, and 120 trials of each status."""
    detect, guess = expit(memory), expit(rng.normal(-0.8, 0.4, len(PEOPLE)))
    rates = {"old": detect + (1 - detect) * guess, "new": (1 - detect) * guess}
    people = pd.DataFrame({"participant": PEOPLE, "n_trials": 120})
    return pd.concat(
        [people.assign(status=name, n_old=rng.binomial(120, rate)) for name, rate in rates.items()]
    )


def test_one_population(small_fit):
    truth = paper_parameters(small_fit.model)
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
    rng, high = np.random.default_rng(1), np.arange(len(PEOPLE)) < 48
    table = answers(np.where(high, 1.5, -1.0) + rng.normal(0, 0.25, len(PEOPLE)), rng)
    mixture = fit_task(task_for(table, population="mixture"))
    means = mixture.posterior.mean(("chain", "draw"))
    np.testing.assert_allclose(means["share"], [0.375, 0.625], atol=0.03)
    np.testing.assert_allclose(means["mean"].sel(weight="memory"), [1.5, -1.0], atol=0.15)
    membership = mixture.participants["membership"].sel(subgroup=1).mean(("chain", "draw"))
    assert ((membership > 0.5) == high).all()


def test_the_gaussian_process_finds_a_known_curve_and_drops_those_without_a_value(caplog):
    rng = np.random.default_rng(1)
    people = pd.DataFrame({"participant": PEOPLE, "x": rng.uniform(-3, 3, len(PEOPLE))})
    table = answers(np.sin(people["x"].to_numpy()) + rng.normal(0, 0.2, len(PEOPLE)), rng)
    fit = oldnew.fit(table, covariates=people[3:], along="x", depth="draft")
    assert len(fit.counts) == len(PEOPLE) - 3 and "for want of a covariate: 3" in caplog.text
    grid = pd.DataFrame({"x": np.linspace(-2.7, 2.7, 19)})
    curve = curve_draws(fit, grid).sel(weight="memory").mean(("chain", "draw"))
    np.testing.assert_allclose(curve, np.sin(grid["x"]), atol=0.25)
    # Without the curve, participants would differ by an SD of 0.75.
    assert fit.posterior["sd"].sel(weight="memory").mean() < 0.3


def test_a_tree_with_constraints_a_factor_and_a_slope_of_the_trials():
    table = trials(32, 12, within=DEPTH, statuses="ABN").assign(size=lambda rows: rows["size"].round())
    table = sourced(
        table, detection=0.3 + 0.6 * ((table["depth"] == "deep") - 0.5) - 0.1 * (table["size"] - 5)
    )
    formulas = ["D1 ~ depth + size + (1 | participant)", "d1 ~ 1", "a ~ 1", "b ~ 1"]
    options = {"factors": DEPTH, "slopes": "size", "formulas": formulas, "items": False, "depth": "draft"}
    fit = oldnew.fit(table, model=SOURCE_TREE, equal=SOURCE_EQUAL, **options, interval=99.9)
    rows = pd.concat([fit.summary().query("quantity.str.startswith('overall_')"), fit.effects()])
    truth = np.array([*norm.cdf([0.3, 0, 0.2, -0.3]), 0.6, -0.1])
    assert ((rows["lower"] < truth) & (truth < rows["upper"])).all()
    assert (rows["lower"] * rows["upper"] > 0).all()


@pytest.mark.slow
@pytest.mark.timeout(900)
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_model_converges_and_fits_its_data(kind):
    fit = oldnew.fit(KINDS[kind][0], **KINDS[kind][1], depth="draft")
    assert fit.structure.weights == task_of(kind).structure.weights
    assert np.isfinite(fit.summary()[["mean", "lower", "upper"]]).all(axis=None)
    assert fit.goodness_of_fit().tests.loc["T1", "p"] > 0.001
