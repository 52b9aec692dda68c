"""Savage and Dickey's ratio, against marginal likelihoods."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import log_ndtr, logsumexp, roots_hermitenorm, softmax

import oldnew
from oldnew.results.bayes_factors import FACTORS, WIDTHS, bayes_factors
from tests.experiments import task_of
from tests.unsampled import written_fit

PEOPLE, TRIALS, CELLS = 16, 30, [("a", "old"), ("b", "old"), ("a", "new"), ("b", "new")]
# Only the criterion varies, so that quadrature can integrate the participants out.
MODEL = {"model": "sdt", "formulas": ["memory ~ condition + (0 | participant)", "bias ~ 1"]}


@pytest.mark.parametrize("estimate", [0, 0.3, 0.6, 1.0])
def test_for_a_normal_likelihood_they_are_ratios_of_normal_densities(estimate):
    error, centre, spread = 0.25, 0.1, 0.7
    variance = 1 / (error**-2 + spread**-2)
    mean = variance * (estimate / error**2 + centre / spread**2)
    draws = np.random.default_rng(0).normal(mean, variance**0.5, (4, 5000, 1))
    marginal = stats.norm.pdf(estimate, centre, np.hypot(error, spread * np.array(WIDTHS)))
    found = bayes_factors(draws, np.array([centre]), np.array([spread])).iloc[0]
    np.testing.assert_allclose(found, stats.norm.pdf(estimate, 0, error) / marginal, rtol=0.15)


def test_a_prior_that_the_draws_cannot_speak_for_gets_no_number():
    draws = np.random.default_rng(0).normal(3, 0.7, (4, 1000, 1))
    assert bayes_factors(draws, np.zeros(1), np.ones(1)).isna().iloc[0].tolist() == [False, True, True]


@pytest.mark.parametrize(
    ("kind", "term", "prior_sd"),
    [
        ("two factors between", "group:sex", 1),
        ("slopes", "depth:delay", 0.5),
        ("the paper's", "category", 1),
        # The mean of three independent effects, and half of a sum over two conditions.
        ("the paper's", "condition", 3**-0.5),
        ("the paper's", "phase", 0.5),
    ],
)
def test_each_effect_is_set_against_the_prior_that_its_weights_imply(kind, term, prior_sd):
    row = written_fit(task_of(kind), draws=1000).effects().query("term == @term").iloc[0]
    posterior_sd = (row["upper"] - row["lower"]) / (2 * stats.norm.ppf(0.945))
    assert row["bf01"] == pytest.approx(prior_sd / posterior_sd, rel=0.1)


def test_a_slopes_prior_is_per_sd():
    rows = written_fit(task_of("slopes"), draws=1000).effects().query("term in ('age', 'size', 'lag')")
    np.testing.assert_allclose(rows["bf01"], 0.5 / 0.02, rtol=0.1)


def z_of_old(memory, effect, bias):
    d_prime = memory + effect * np.array([-0.5, 0.5])
    return np.concatenate([d_prime / 2, -d_prime / 2], axis=-1) - bias


def log_marginal(n_old, effect_sd):
    """By importance sampling over memory, bias, the log of its SD and, unless its prior is a point, the effect."""
    nodes, weights = roots_hermitenorm(40)

    def log_joint(points):
        memory, bias, log_sd, *effect = (column[:, None, None] for column in points.T)
        z = z_of_old(memory, effect[0] if effect else 0, bias + np.exp(log_sd) * nodes[:, None])
        answers = log_ndtr(z) @ n_old.T + log_ndtr(-z) @ (TRIALS - n_old).T
        prior = stats.norm.logpdf(memory, 1, 0.5) + stats.norm.logpdf(bias, 0, 0.5)
        prior += stats.halfnorm.logpdf(np.exp(log_sd), 0, 0.75) + log_sd
        prior += stats.norm.logpdf(effect[0], 0, effect_sd) if effect else 0
        return prior.ravel() + logsumexp(answers, axis=1, b=weights[:, None]).sum(axis=-1)

    size = 4 if effect_sd else 3
    centre, spread = np.array([1.2, 0, -2, 0])[:size], np.diag([0.1, 0.1, 1, 0.2][:size]) ** 2
    for n_points in (1000, 1000, 3000):
        proposal = stats.multivariate_t(centre, spread, df=6, seed=0)
        points = proposal.rvs(n_points)
        log_ratios = log_joint(points) - proposal.logpdf(points)
        shares = softmax(log_ratios)
        centre, spread = shares @ points, np.cov(points.T, aweights=shares)
    assert 1 / (shares**2).sum() > 1000
    return logsumexp(log_ratios)


@pytest.mark.parametrize("effect", [0, 0.25])
def test_a_fits_factors_are_ratios_of_marginal_likelihoods_and_those_of_refits(effect):
    rng = np.random.default_rng(1)
    n_old = rng.binomial(TRIALS, stats.norm.cdf(z_of_old(1.2, effect, rng.normal(0, 0.25, (PEOPLE, 1)))))
    cells = pd.DataFrame(CELLS, columns=["condition", "status"])
    table = pd.DataFrame({"participant": range(PEOPLE)}).merge(cells, how="cross")
    table = table.assign(n_old=n_old.ravel(), n_trials=TRIALS)
    found = [
        oldnew.fit(table, conditions=["a", "b"], **MODEL, priors={"effect": f"Normal(0, {0.5 * width})"})
        .effects()
        .iloc[0]
        for width in WIDTHS
    ]
    expected = np.exp(
        log_marginal(n_old, 0) - np.array([log_marginal(n_old, 0.5 * width) for width in WIDTHS])
    )
    np.testing.assert_allclose(found[0][list(FACTORS)].astype(float), expected, rtol=0.15)
    np.testing.assert_allclose([row["bf01"] for row in found], expected, rtol=0.15)
