import jax
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit, logit

from oldnew.errors import InputError, NotConvergedError
from oldnew.inference.learning import fit_learning, learning_rates
from oldnew.models.learning import expectations, learning_schedule, simulate_expectancy
from paper.data.source import read_paper_data

TRUTH = pd.Series(expit(np.random.default_rng(1).normal(-1.7, 1, 60)), index=[f"p{i}" for i in range(60)])


@pytest.fixture(scope="module")
def answers():
    """Three conditions, unequal numbers of trials, some missed answers, and one person who gave none."""
    schedule = learning_schedule(TRUTH.index, {"safe": 0, "partial": 0.5, "threat": 0.9}, n_trials=60)
    trials = simulate_expectancy(schedule.sample(frac=0.9, random_state=0), TRUTH, seed=1)
    return trials.assign(
        expected=trials["expected"].mask((trials["participant"] == "p3") | (trials.index % 17 == 0))
    )


@pytest.fixture(scope="module")
def fit(answers):
    return fit_learning(answers)


def test_known_rates_are_recovered(fit):
    assert fit.mode == "joint"
    assert logit(fit.rates).corr(logit(TRUTH)) > 0.85
    assert fit.mean == pytest.approx(logit(TRUTH).mean(), abs=0.2)
    assert abs((fit.rates - TRUTH).mean()) < 0.02


def test_the_answers_leave_no_copy_in_a_cache_of_compiled_programs(fit):
    assert jax.config.jax_compilation_cache_dir is None


def test_someone_with_no_answers_has_no_rate(fit):
    assert fit.rates.index[fit.rates.isna()].tolist() == ["p3"]


def test_the_estimate_is_a_mode_of_the_density_without_a_jacobian(answers, fit):
    answered = answers["expected"].notna()
    rates = fit.rates.dropna()

    def log_density(point):
        mean, sd, logits = point[0], point[1], point[2:]
        value = expectations(answers, pd.Series(expit(logits), rates.index))[answered]
        prior = stats.norm.logpdf(mean, 0, 2) + stats.gamma.logpdf(sd, 5, scale=1 / 10)
        likelihood = stats.bernoulli.logpmf(answers["expected"][answered], value)
        return prior + stats.norm.logpdf(logits, mean, sd).sum() + likelihood.sum()

    mode = np.r_[fit.mean, fit.sd, logit(rates)]
    for step in 1e-3 * np.eye(len(mode))[[0, 1, 2, 30]]:
        assert log_density(mode - step) < log_density(mode) > log_density(mode + step)


def test_a_search_that_stops_short_is_no_result(answers):
    with pytest.raises(NotConvergedError, match="no mode"):
        fit_learning(answers, max_steps=2)


def test_with_too_few_trials_for_a_joint_mode_the_rates_do_not_collapse():
    truth = pd.Series(expit(np.random.default_rng(2).normal(-1.5, 0.6, 300))).rename(str)
    schedule = learning_schedule(truth.index, {"safe": 0, "threat": 0.5}, n_trials=15)
    fit = fit_learning(simulate_expectancy(schedule, truth, seed=3))
    assert fit.mode == "marginal"
    assert (fit.mean, fit.sd) == pytest.approx((-1.5, 0.6), abs=0.15)
    assert fit.rates.corr(truth) > 0.5


def test_a_table_without_answers_is_refused(answers):
    with pytest.raises(InputError, match="Every expectancy answer"):
        learning_rates(answers.assign(expected=np.nan))


def test_the_published_data_give_the_rates_of_a_separate_implementation(shared_data):
    rates = learning_rates(read_paper_data(shared_data / "kalbe-schwabe").expectancy, missed="wrong")
    np.testing.assert_allclose(
        rates.quantile([0, 0.25, 0.5, 0.75, 1]), [0.005, 0.118, 0.195, 0.251, 0.533], atol=1e-3
    )
