"""Each family's probabilities and quantities, against their closed forms."""

import pickle

import numpy as np
import pytensor.tensor as pt
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytensor.compile.mode import Mode
from scipy.optimize import minimize
from scipy.special import expit, logit
from scipy.stats import norm

from oldnew.data.design import Design
from oldnew.data.plan import plan_counts
from oldnew.models.conditional import of_participants
from oldnew.models.estimates import PAPER_DESIGN
from oldnew.models.families import FAMILIES
from oldnew.models.layout import Layout
from oldnew.models.model import Model
from oldnew.models.multinomial import cell_probabilities, log_likelihood
from oldnew.models.structure import Structure
from oldnew.results.rows import levels
from tests.experiments import SOURCE_EQUAL, SOURCE_TREE

MEMORY, BIAS = np.array([0.5, 0.4, 0.2, 0.6, 0.8, 0.3]), np.array([0.25, 0.1])
HITS = MEMORY + (1 - MEMORY) * np.repeat(BIAS, 3)
OF_RATINGS = [name for name, family in FAMILIES.items() if family.kind == "ratings"]
GAPS = {"gap_2_of_5": np.log(0.3), "gap_3_of_5": np.log(0.4), "gap_4_of_5": np.log(0.7)}


def structure_of(name, design, preset="default", **choices):
    plan = plan_counts(design, 3)
    return Structure.of(Model.preset(preset, likelihood=name, **choices).for_data(plan), plan)


def chance_of_old(name, design, cells, preset="default"):
    structure = structure_of(name, design, preset)
    return cell_probabilities(structure, np.linalg.solve(structure.matrix, cells)[:, None])[0, :, 1]


def one_cell(name, scale, **values):
    """The probabilities for old and for new items, and the summary's quantities."""
    structure = structure_of(name, Design().rated(scale))
    weights = np.array([[values[label] for label in structure.labels]])
    quantities = {level.quantity: level.values.item() for level in levels(structure, weights)}
    return *cell_probabilities(structure, weights.T, scale)[0], quantities


def between(criteria, mean=0, sd=1):
    return np.diff(norm.cdf([-np.inf, *criteria, np.inf], mean, sd))


@pytest.mark.parametrize(
    ("name", "preset", "new_detected"),
    [
        ("2ht", "paper", [0.5 * 0.4 * 0.2, 0.6 * 0.8 * 0.3]),
        ("2ht-product", "default", [0.5 * 0.4 * 0.2, 0.6 * 0.8 * 0.3]),
        ("2ht", "default", [1.1 / 3, 1.7 / 3]),
        ("2ht-mean", "paper", [1.1 / 3, 1.7 / 3]),
        ("1ht", "default", [0, 0]),
    ],
)
def test_threshold_trees(name, preset, new_detected):
    expected = [*HITS, *((1 - np.array(new_detected)) * BIAS)]
    np.testing.assert_allclose(chance_of_old(name, PAPER_DESIGN, logit([*MEMORY, *BIAS]), preset), expected)


@pytest.mark.parametrize(
    ("name", "preset", "midpoints"),
    [
        ("sdt", "paper", 0),
        ("sdt-from-new", "default", 0),
        ("sdt", "default", np.array([1.1, 1.7]) / 6),
        ("sdt-centred", "paper", np.array([1.1, 1.7]) / 6),
    ],
)
def test_signal_detection(name, preset, midpoints):
    criteria = BIAS + midpoints
    expected = [*norm.cdf(MEMORY - np.repeat(criteria, 3)), *norm.cdf(-criteria)]
    np.testing.assert_allclose(chance_of_old(name, PAPER_DESIGN, [*MEMORY, *BIAS], preset), expected)


def test_a_shared_pool_must_be_ruled_out_for_every_condition():
    found = chance_of_old("2ht-product", Design.of(conditions="ab", shared_new=True), logit([0.5, 0.8, 0.25]))
    np.testing.assert_allclose(found, [0.625, 0.85, 0.6 * 0.25])


@pytest.mark.parametrize("name", [name for name in FAMILIES if name != "sdt-from-new"])
def test_a_higher_bias_gives_the_answers_that_it_says(name):
    family = FAMILIES[name]
    structure = structure_of(name, Design().rated(4) if family.kind == "ratings" else Design())
    weights = structure.typical_weights[:, None] + np.outer(structure.of_parameter("bias"), [0, 1])
    chances = cell_probabilities(structure, weights, *structure.design.scales)
    before, after = chances[..., chances.shape[-1] // 2 :].sum(axis=-1)
    direction = {'more "old" answers': 1, 'fewer "old" answers': -1}[structure.parameters["bias"].higher]
    assert np.sign(after - before).tolist() == [direction] * 2


@pytest.mark.parametrize(("name", "sd"), [("uvsd", 1.3), ("evsd", 1)])
def test_detection_with_ratings_on_a_scale_whose_midpoint_means_new(name, sd):
    old, new, quantities = one_cell(name, 5, memory=1.2, bias=0.1, old_sd=np.log(sd), **GAPS)
    criteria = [0, 0.3, 0.7, 1.4]
    np.testing.assert_allclose([old, new], [between(criteria, 1.2, sd), between(criteria)])
    assert [quantities[f"threshold_{k}_of_5"] for k in range(1, 5)] == pytest.approx(criteria)
    assert quantities["d_a"] == pytest.approx(1.2 * np.sqrt(2 / (1 + sd**2)))
    assert quantities["auc"] == pytest.approx(norm.expect(norm(1.2, sd).sf))


def test_dual_process():
    old, new, quantities = one_cell("dpsd", 5, recollection=norm.ppf(0.3), familiarity=1.2, bias=0.1, **GAPS)
    criteria = [0, 0.3, 0.7, 1.4]
    np.testing.assert_allclose(old, 0.7 * between(criteria, 1.2) + [0, 0, 0, 0, 0.3])
    np.testing.assert_allclose(new, between(criteria))
    assert quantities["auc"] == pytest.approx(0.3 + 0.7 * norm.expect(norm(1.2).sf))


def test_thresholds_with_confidence():
    chances = {"memory": 0.5, "bias": 0.4, "new_detection": 0.2}
    less_sure = {"detected_3_of_4": 0.1, "guessed_old_3_of_4": 0.7, "guessed_new_2_of_4": 0.8}
    values = {name: logit(chance) for name, chance in (chances | less_sure).items()}
    old, new, quantities = one_cell("2ht-ratings", 4, **values)
    guesses = np.array([0.6 * 0.2, 0.6 * 0.8, 0.4 * 0.7, 0.4 * 0.3])
    np.testing.assert_allclose(old, 0.5 * np.array([0, 0, 0.1, 0.9]) + 0.5 * guesses)
    np.testing.assert_allclose(new, 0.2 * np.array([0.9, 0.1, 0, 0]) + 0.8 * guesses)
    hits, false_alarms = (np.cumsum([0, *each[::-1]]) for each in (old, new))
    assert quantities["auc"] == pytest.approx(np.trapezoid(hits, false_alarms))


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.sampled_from(OF_RATINGS), st.integers(3, 20), st.floats(0.1, 6), st.integers(0, 99))
def test_ratings_have_probabilities_on_any_scale_at_any_weights(name, scale, spread, seed):
    structure = structure_of(name, Design.of("pq", "ab").rated(scale))
    weights = np.random.default_rng(seed).normal(0, spread, (len(structure.weights), 20))
    chances = cell_probabilities(structure, weights, scale)
    assert chances.shape == (20, 6, scale) and chances.min() > 0
    np.testing.assert_allclose(chances.sum(axis=-1), 1)


def test_a_tree_under_constraints():
    model = Model.preset(likelihood=SOURCE_TREE, equal=[*SOURCE_EQUAL, "b=0.25"])
    plan = plan_counts(Design(kind="categories", trees=model.family.tree.trees), 3)
    structure = Structure.of(model.for_data(plan), plan)
    assert structure.labels == ["D1", "d1", "a"]
    guessed = 0.4 * np.array([0.25 * 0.3, 0.25 * 0.7, 0.75])
    expected = [
        guessed + np.array([0.6 * (0.5 + 0.5 * 0.3), 0.6 * 0.5 * 0.7, 0]),
        guessed[[1, 0, 2]] + [0.6 * (0.5 + 0.5 * 0.7), 0.6 * 0.5 * 0.3, 0],
        guessed[[2, 0, 1]] + [0.6, 0, 0],
    ]
    np.testing.assert_allclose(cell_probabilities(structure, norm.ppf([[0.6], [0.5], [0.3]]))[0], expected)


@pytest.mark.parametrize("name", [*FAMILIES, SOURCE_TREE])
def test_a_family_gives_the_same_in_pytensor_and_after_a_trip_to_another_process(name):
    family = Model.preset(likelihood=name).family
    values = {each.name: np.array(0.1 * place) for place, each in enumerate(family.all_parameters([6]))}
    tensors = {name: pt.as_tensor(value) for name, value in values.items()}
    status, sent = "A" if family.tree else "old", pickle.loads(pickle.dumps(family))
    graph = pt.stack(sent.probabilities(status, **sent.arguments(tensors, 6)))
    expected = family.probabilities(status, **family.arguments(values, 6))
    np.testing.assert_allclose(graph.eval(mode=Mode("py", None)), expected)
    assert sent == family


def test_one_roc_fits_best_where_another_implementation_puts_it():
    """The counts are from the README of lcdunne/roc-face. Its successor, kriterion, prints the log-likelihood."""
    plan = plan_counts(Design().rated(6), 1)
    structure = Structure.of(Model.preset(likelihood="uvsd").for_data(plan), plan)
    surest_old_first = np.array([[505, 248, 226, 172, 144, 93], [115, 185, 304, 523, 551, 397]])
    layout = Layout.of(structure, plan).with_answers(surest_old_first[:, ::-1])
    best = minimize(lambda at: -log_likelihood(layout, at[:, None], {}).item(), structure.typical_weights)
    found = dict(zip(structure.labels, best.x, strict=True))
    assert -best.fun == pytest.approx(-5761.067, abs=0.01)
    # The README's estimates minimise a G² of the cumulative counts instead, which moves them in the second decimal.
    assert (found["memory"], np.exp(found["old_sd"])) == pytest.approx((1.192, 1.345), abs=0.02)


def test_fisher_information_of_the_one_threshold_model():
    detect, guess = expit(0.3), expit(-1.0)
    hit = detect + (1 - detect) * guess
    slopes = np.array([detect * (1 - detect) * (1 - guess), (1 - detect) * guess * (1 - guess)])
    expected = 30 * np.outer(slopes, slopes) / (hit * (1 - hit)) + np.diag([0, 90 * guess * (1 - guess)])
    layout = Layout.of(structure_of("1ht", Design()), plan_counts(Design(), 1, new_trials=90))
    found = of_participants(layout, np.array([[0.3, -1.0]]), {}).information[0]
    np.testing.assert_allclose(found, expected, rtol=1e-5)
