import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from oldnew.errors import InputError
from paper.analyses.ranks import central_coverage, judge_ranks


def normal_ranks(quantities, *, bias=0.0, width=1.0, simulations=100, draws=9, seed=1):
    """The posterior is standard normal, and the sampler's draws may not be."""
    rng = np.random.default_rng(seed)
    truth = rng.normal(size=(quantities, simulations, 1))
    ranks = (rng.normal(bias, width, (quantities, simulations, draws)) < truth).sum(axis=-1)
    return pd.DataFrame([np.bincount(row, minlength=draws + 1) for row in ranks])


def test_with_two_ranks_it_is_the_binomial_test():
    assert judge_ranks(pd.DataFrame([[62, 38]])).p.item() == pytest.approx(stats.binomtest(62, 100).pvalue)


def test_a_correct_sampler_passes_and_its_p_values_keep_their_level():
    test = judge_ranks(normal_ranks(1000))
    assert test.uniform
    assert (test.p <= 0.1).mean() == pytest.approx(0.1, abs=0.03)
    assert test.power() <= 0.05 / 1000


@pytest.mark.parametrize("fault", [{"bias": 0.7}, {"width": 0.4}, {"width": 3}])
def test_one_faulty_quantity_among_many_fails_it(fault):
    histograms = pd.concat([normal_ranks(30, simulations=200), normal_ranks(1, simulations=200, **fault)])
    test = judge_ranks(histograms.reset_index(drop=True))
    assert not test.uniform
    assert test.adjusted_p.index[test.adjusted_p <= 0.05].tolist() == [30]


def test_power_agrees_with_simulation():
    test = judge_ranks(normal_ranks(500, bias=0.45))
    assert 0.2 < test.power(bias=0.45) < 0.8
    assert (test.adjusted_p <= 0.05).mean() == pytest.approx(test.power(bias=0.45), abs=0.06)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.integers(0, 15), min_size=3, max_size=6).filter(lambda counts: sum(counts) > 9))
def test_a_curve_leaves_the_band_just_when_the_test_fails(counts):
    test = judge_ranks(pd.DataFrame([counts]))
    inside = test.excess.iloc[0].between(test.band["lower"] - 1e-9, test.band["upper"] + 1e-9).all()
    assert inside == test.uniform


def test_coverage_leaves_out_both_ends():
    assert central_coverage(pd.DataFrame([[1, 2, 3, 4]]), trim=1) == 0.5


def test_unequal_numbers_of_simulations_are_refused():
    with pytest.raises(InputError, match="same simulations"):
        judge_ranks(pd.DataFrame([[5, 5], [5, 4]]))
