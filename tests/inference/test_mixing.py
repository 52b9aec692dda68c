"""Effective sample sizes, R-hat and intervals, against ArviZ's."""

import arviz as az
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.signal import lfilter

from oldnew.inference.mixing import bulk_and_r_hat, error_of_mean, tail_ess
from oldnew.results.estimates import hdi

quick = settings(derandomize=True, max_examples=60, deadline=None)


@st.composite
def chains(draw):
    """Three quantities, which may be slow, antithetic, skewed or apart, and repeat draws as rejections do."""
    rng, shape = (
        np.random.default_rng(draw(st.integers(0, 999))),
        (draw(st.integers(2, 4)), draw(st.integers(200, 401))),
    )
    values = lfilter([1], [1, -draw(st.floats(-0.9, 0.99))], rng.normal(size=(3, *shape)))
    values += draw(st.sampled_from([0, 0.3, 5])) * np.arange(shape[0])[:, None]
    moved = rng.random(shape[1]) < draw(st.sampled_from([1, 0.8]))
    values = values[..., np.maximum.accumulate(moved * np.arange(shape[1]))]
    return np.exp(values / 4) if draw(st.booleans()) else values


@quick
@given(chains())
def test_diagnostics_are_arvizs(draws):
    # Where the 5% quantile is itself a draw, rounding decides which side that draw is on.
    assume((draws[0].size - 1) % 20)
    found = np.array([*bulk_and_r_hat(draws), tail_ess(draws), error_of_mean(draws)]).T
    expected = [[az.ess(one), az.rhat(one), az.ess(one, method="tail"), az.mcse(one).item()] for one in draws]
    np.testing.assert_allclose(found, expected, rtol=1e-6)


@quick
@given(chains(), st.floats(0.5, 0.999))
def test_the_highest_density_interval_is_arvizs(draws, mass):
    flat = draws.reshape(3, -1)
    assert np.transpose(hdi(flat, mass)) == pytest.approx(np.array([az.hdi(one, mass) for one in flat]))
