import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial.distance import cdist

from oldnew.data.design import Design
from oldnew.data.plan import plan_counts
from oldnew.errors import InputError
from oldnew.inference.prediction import prior_parameters
from oldnew.inference.task import Task
from oldnew.models.basis import Basis, matern32
from oldnew.models.estimates import PAPER_DESIGN
from oldnew.models.model import Model

PLAN = plan_counts(PAPER_DESIGN, (5, 5))


def prior(draws=1500, covariates=None, counts=PLAN, preset="paper", **settings):
    task = Task(Model.preset(preset, **settings), counts, covariates=covariates)
    return prior_parameters(task, draws=draws, seed=1)


def test_the_papers_priors_have_their_closed_form_marginals():
    drawn = prior()
    marginals = [
        (drawn["mean"][:, 0, 0], stats.norm(-0.5, 1)),
        (drawn["mean"][:, 0, 6], stats.norm(-0.8, 1)),
        (drawn["sd"][:, 4], stats.gamma(5, scale=0.1)),
        (drawn["study_sd"][:, 2], stats.uniform(0.01, 0.39)),
        # Under LKJ(eta) in d dimensions, every correlation is Beta(eta - 1 + d/2, the same) on (-1, 1).
        *((drawn["correlation"][:, i, j], stats.beta(4, 4, -1, 2)) for i, j in [(1, 0), (3, 2), (5, 4)]),
        (drawn["correlation"][:, 7, 6], stats.beta(2, 2, -1, 2)),
    ]
    assert min(stats.kstest(values, law.cdf).pvalue for values, law in marginals) > 0.001
    assert not drawn["correlation"][:, :6, 6:].any()


def test_subgroup_means_are_independent_with_the_stated_prior():
    means = prior(population="mixture", subgroups=3)["mean"][:, :, 0]
    np.testing.assert_allclose(np.cov(means.T), np.eye(3), atol=0.12)
    np.testing.assert_allclose(means.mean(axis=0), -0.5, atol=0.1)


def test_the_papers_ordering_fixes_the_sign_of_every_difference():
    means = prior(50, population="mixture")["mean"]
    assert (np.sign(means[:, 0] - means[:, 1]) == [1, 1, -1, 1, 1, 1, 0, 0]).all()


def test_by_default_memory_correlates_with_bias_and_any_two_groups_differ_by_the_stated_prior():
    plan = plan_counts(Design.of(conditions="ab", groups="xyz"), 6)
    drawn = prior(counts=plan, preset="default", priors={"group_effect": "Normal(0, 0.7)"})
    first, second, third = drawn["group_effect"][..., 1].T
    marginals = [
        (drawn["correlation"][:, 2, 0], stats.beta(3, 3, -1, 2)),
        (drawn["sd"][:, 3], stats.halfnorm(0, 1.5)),
        *((gap, stats.norm(0, 0.7)) for gap in (second - first, third - first, third - second)),
    ]
    assert min(stats.kstest(values, law.cdf).pvalue for values, law in marginals) > 0.001
    np.testing.assert_allclose(first + second + third, 0, atol=1e-12)


def test_only_the_priors_that_play_a_part_are_listed(small_counts):
    simplest = Model.preset().for_data(plan_counts(Design(), 5)).used_priors
    assert list(simplest) == ["memory_mean", "bias_mean", "participant_sd", "correlation"]
    mixture = Model.preset("paper", population="mixture").for_data(small_counts).used_priors
    assert mixture.keys() - simplest.keys() == {"effect", "category_effect", "study_sd", "share"}
    assert mixture["participant_sd"] == "Gamma(5, 10)"


@pytest.mark.parametrize("n_covariates", [1, 2])
@pytest.mark.parametrize("length_scale", [1.5, 3, 8])
def test_the_low_rank_posterior_is_within_a_quarter_sd_of_the_exact_kernels(n_covariates, length_scale):
    rng = np.random.default_rng(0)
    values = pd.DataFrame(rng.normal(size=(80, n_covariates)))
    basis, scores = Basis.of(values), stats.zscore(values, ddof=1)
    spread, reach = basis.interpolation(values), 3**0.5 * cdist(scores, scores) / length_scale
    exact, low_rank = (
        (1 + reach) * np.exp(-reach),
        spread.T @ matern32(basis.distances / length_scale) @ spread,
    )
    # Noise about twice the amplitude, as in the paper's data.
    noise = 4 * np.eye(80)
    observed = rng.multivariate_normal(np.zeros(80), exact + noise)
    means = [kernel @ np.linalg.solve(kernel + noise, observed) for kernel in (exact, low_rank)]
    sds = [
        np.sqrt(np.diag(kernel - kernel @ np.linalg.solve(kernel + noise, kernel)))
        for kernel in (exact, low_rank)
    ]
    assert np.abs((means[1] - means[0]) / sds[0]).max() < 0.25
    assert np.mean(sds[1] / sds[0]) == pytest.approx(1, abs=0.1)


def test_level_and_shape_together_have_the_kernels_covariance():
    values = pd.DataFrame({"x": np.linspace(0, 1, 10) ** 2}, PLAN.participants.index)
    fixed = {"length_scale": "Uniform(1.999, 2.001)", "amplitude": "Uniform(0.699, 0.701)"}
    drawn = prior(covariates=values, population="gp", priors=fixed)
    curves = drawn["mean"][:, 0, :6, None] + drawn["curve"][..., :6].mT @ Basis.of(values).shape_at(values)
    scores = stats.zscore(values, ddof=1)
    np.testing.assert_allclose(
        np.cov(curves.reshape(-1, 10).T), 0.49 * matern32(cdist(scores, scores) / 2), atol=0.03
    )


@pytest.mark.parametrize(
    ("priors", "message"),
    [
        ({"participant_sd": "Normal(0, 1)"}, "use one of: HalfNormal"),
        ({"effect": "Normal(0, -1)"}, "above zero"),
        ({"effect": "Normal(1)"}, "Give numbers"),
        ({"effect": "Normal(0, nan)"}, "finite"),
        ({"effects": "Normal(0, 1)"}, "no prior called 'effects'"),
        ({"study_sd": "Uniform(1, 0)"}, "lower < upper"),
        ({"group_effect": "Normal(1, 1)"}, "centre it on 0"),
    ],
)
def test_a_bad_prior_is_named(priors, message):
    with pytest.raises(InputError, match=message):
        Model.preset(priors=priors)
