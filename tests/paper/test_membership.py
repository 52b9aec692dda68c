"""Distances between studies and rank correlations, against SciPy's."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.special import expit

from oldnew.errors import InputError
from paper.analyses.assignment import ks_distance, study_distances
from paper.analyses.association import rank_correlation, weighted_spearman

DRAW, SHAPE = ("chain", "draw"), (2, 100)
quick = settings(max_examples=40, deadline=None, derandomize=True)


def by_participant(values):
    return xr.DataArray(values, {"participant": np.arange(values.shape[-1])}, (*DRAW, "participant"))


samples = st.lists(st.integers(0, 6), min_size=1, max_size=12)


@quick
@given(samples, samples)
def test_ks_distance_is_scipys_with_ties_and_unequal_sizes(first, second):
    points = np.arange(7)
    gaps = stats.ecdf(first).cdf.evaluate(points) - stats.ecdf(second).cdf.evaluate(points)
    assert ks_distance(np.array(first), np.array(second)) == pytest.approx(np.abs(gaps).max())


def test_ks_distance_is_scipys_at_every_draw():
    first, second = np.random.default_rng(1).random((2, 3, 5, 20))
    assert ks_distance(first, second) == pytest.approx(stats.ks_2samp(first, second, axis=-1).statistic)


def test_shuffled_labels_tell_a_shifted_study_from_a_like_one():
    rng = np.random.default_rng(1)
    studies = pd.Series(["a"] * 20 + ["b"] * 40 + ["shifted"] * 30)
    own = np.concatenate([np.linspace(-2, 2, 20), np.linspace(-2, 2, 40), np.linspace(0, 4, 30)])
    table = study_distances(
        by_participant(expit(own + rng.normal(0, 0.3, (*SHAPE, 90)))), studies, shuffles=99
    )
    assert table["n"].tolist() == [20, 20, 30]
    assert (table["p"] < 0.05).tolist() == [False, True, True]
    # Kolmogorov's limit of the mean distance between two samples of n from one population.
    assert table["shuffled"].tolist() == pytest.approx(
        stats.kstwobign.mean() * np.sqrt(2 / table["n"]), rel=0.2
    )
    assert study_distances(by_participant(rng.random((*SHAPE, 20))), studies).empty


@quick
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4), st.integers(1, 3)), max_size=8))
def test_weighted_spearman_is_scipys_on_repeated_pairs(rows):
    x, y, times = np.array([(0, 1, 1), (2, 3, 2), *rows]).T
    expected = stats.spearmanr(x.repeat(times), y.repeat(times)).statistic
    assert weighted_spearman(x, y, times) == pytest.approx(expected, abs=1e-9)


def test_only_the_bootstrap_has_the_sampling_error_of_a_correlation():
    known, covariate = np.random.default_rng(1).random((2, 201))
    draws, covariate = by_participant(np.broadcast_to(known, (2, 300, 201))), pd.Series(covariate[:200])[::-1]
    plain = rank_correlation(draws, covariate, bootstrap=False).iloc[0]
    assert plain[["mean", "sd", "n"]].tolist() == pytest.approx(
        [stats.spearmanr(known[:200], covariate[::-1])[0], 0, 200], abs=1e-9
    )
    assert rank_correlation(draws, covariate)["sd"].item() == pytest.approx(200**-0.5, rel=0.15)
    with pytest.raises(InputError, match="not all the same"):
        rank_correlation(draws, covariate * 0)
