"""The likelihood ratios of the subgroup test, against quadrature and what holds for any likelihood ratio."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.stats import norm, uniform

from oldnew.results.subgroups.positions import Positions
from oldnew.results.subgroups.ratios import against_normal, best_single_peak, log_ratios, standing
from oldnew.results.subgroups.sample import reshaped
from oldnew.results.subgroups.shapes import NORMAL, OTHER_PEAKS, Groups

quick = settings(max_examples=40, deadline=None, derandomize=True)


def measured(shape, reliability, size, rng):
    """Positions of people who are each observed once, with normal error."""
    observed = shape.draw(rng, size) + rng.normal(size=size) * np.sqrt(1 / reliability - 1)
    return Positions(reliability * observed, np.full(size, reliability))


@quick
@given(st.floats(-3, 3), st.floats(0.05, 0.95), st.floats(0.2, 0.8), st.floats(0, 12))
def test_two_groups_ratio_is_that_of_the_marginal_densities(observed, reliability, share, gap):
    noise, total = 1 / reliability - 1, Groups(share, gap).total_sd
    centres, sd = np.array([1 - share, -share]) * gap / total, np.sqrt(noise + 1 / total**2)
    groups = np.dot([share, 1 - share], norm.pdf(observed, centres, sd))
    expected = np.log(groups) - norm.logpdf(observed, 0, np.sqrt(1 + noise))
    assert log_ratios(reliability * observed, reliability, share, gap) == pytest.approx(expected, abs=1e-8)


def test_the_best_single_peak_of_flat_data_is_the_flat_one():
    people = measured(OTHER_PEAKS[0], 0.8, 300, np.random.default_rng(1))
    flat, noise = uniform(-(3**0.5), 12**0.5), 0.5

    def density(observed):
        return quad(lambda true: norm.pdf(observed, true, noise) / 12**0.5, *flat.support())[0]

    observed = people.mean / 0.8
    expected = sum(np.log(density(each)) - norm.logpdf(each, 0, np.sqrt(1 + noise**2)) for each in observed)
    assert best_single_peak(people) == pytest.approx(expected, abs=0.5)
    assert expected > 1


@pytest.mark.parametrize("shape", [NORMAL, *OTHER_PEAKS, Groups(0.2, 3), Groups(0.5, 9)])
def test_a_shape_changes_neither_the_mean_nor_the_covariance(shape):
    rng, covariance = np.random.default_rng(1), np.array([[2.0, 0.9], [0.9, 1.0]])
    row = np.array([1.0, -1.0]) / np.sqrt(1.2)
    drawn = reshaped(rng.multivariate_normal([0, 0], covariance, 100_000), covariance, row, shape, rng)
    np.testing.assert_allclose(drawn.mean(axis=0), 0, atol=0.02)
    np.testing.assert_allclose(np.cov(drawn.T), covariance, atol=0.04)


def test_the_standing_of_real_groups_is_a_standard_score():
    rng, groups = np.random.default_rng(1), Groups(0.35, 4)
    scores = [standing(measured(groups, 0.7, 200, rng), groups) for _ in range(400)]
    assert (np.mean(scores), np.std(scores)) == pytest.approx((0, 1), abs=0.15)
    assert standing(measured(NORMAL, 0.9, 2000, rng), groups) < -4


def test_people_of_whom_nothing_is_known_are_no_evidence():
    assert against_normal(Positions(np.zeros(50), np.full(50, 1e-9))) == pytest.approx(0, abs=1e-6)
