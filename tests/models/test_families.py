import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit, logit
from scipy.stats import norm

from oldnew.data.design import Design
from oldnew.models.estimates import PAPER_DESIGN
from oldnew.models.likelihoods import LIKELIHOODS
from oldnew.models.response import response
from oldnew.models.simulation import chance_of_old

MEMORY, BIAS = np.array([0.5, 0.4, 0.2, 0.6, 0.8, 0.3]), np.array([0.25, 0.1])
HITS = MEMORY + (1 - MEMORY) * np.repeat(BIAS, 3)


def chances(name, design, cells):
    return chance_of_old(LIKELIHOODS[name], design, design.contrasts @ np.array(cells)[:, None])[0]


def test_the_design_matrix_is_the_papers():
    rows = [[1, -1 / 3, -1 / 6], [1, 1 / 6, -1 / 6], [1, 1 / 6, 1 / 3]]
    expected = np.block([[np.array(rows), -np.eye(3) / 2], [np.array(rows), np.eye(3) / 2]])
    np.testing.assert_allclose(PAPER_DESIGN.matrix[:6, :6], expected, atol=1e-12)
    np.testing.assert_allclose(PAPER_DESIGN.matrix[6:, 6:], [[1, -0.5], [1, 0.5]])


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(1, 4), st.integers(1, 4), st.booleans(), st.randoms())
def test_each_condition_weight_is_that_condition_less_the_first(n_phases, n_conditions, shared, random):
    design = Design(tuple("pqrs"[:n_phases]), tuple("abcd"[:n_conditions]), shared)
    weights = design.weights.assign(value=[random.uniform(-1, 1) for _ in range(design.n_cells)])
    cells = design.cells.assign(value=design.matrix @ weights["value"]).query("status == 'old'")
    values = cells.set_index(["phase", "condition"])["value"]
    assert values.mean() == pytest.approx(weights.loc["memory", "value"])
    for row in weights.query("part == 'memory' and kind == 'condition'").itertuples():
        assert values[row.phase, row.condition] - values[row.phase, "a"] == pytest.approx(row.value)


@pytest.mark.parametrize(
    ("name", "new_detected"),
    [("2ht", [0.5 * 0.4 * 0.2, 0.6 * 0.8 * 0.3]), ("2ht-mean", [1.1 / 3, 1.7 / 3]), ("1ht", [0, 0])],
)
def test_threshold_trees(name, new_detected):
    expected = [*HITS, *((1 - np.array(new_detected)) * BIAS)]
    np.testing.assert_allclose(chances(name, PAPER_DESIGN, logit([*MEMORY, *BIAS])), expected)


@pytest.mark.parametrize(
    ("name", "criteria"), [("sdt", BIAS), ("sdt-centred", BIAS + np.array([1.1, 1.7]) / 6)]
)
def test_signal_detection(name, criteria):
    expected = [*norm.cdf(MEMORY - np.repeat(criteria, 3)), *norm.cdf(-criteria)]
    np.testing.assert_allclose(chances(name, PAPER_DESIGN, [*MEMORY, *BIAS]), expected)


def test_a_shared_pool_must_be_ruled_out_for_every_condition():
    found = chances("2ht", Design(conditions=("a", "b"), shared_new=True), logit([0.5, 0.8, 0.25]))
    np.testing.assert_allclose(found, [0.625, 0.85, 0.6 * 0.25])


def test_fisher_information_of_the_one_threshold_model():
    detect, guess = expit(0.3), expit(-1.0)
    hit = detect + (1 - detect) * guess
    slopes = np.array([detect * (1 - detect) * (1 - guess), (1 - detect) * guess * (1 - guess)])
    expected = 30 * np.outer(slopes, slopes) / (hit * (1 - hit)) + np.diag([0, 90 * guess * (1 - guess)])
    arrays = np.array([[0.3], [-1.0]]), np.array([[20.0], [25.0]]), np.array([[30.0], [90.0]])
    np.testing.assert_allclose(
        response(LIKELIHOODS["1ht"], Design()).slope_and_information(*arrays)[1][0], expected
    )
