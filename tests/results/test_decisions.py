"""Decisions, and when old/new answers leave one to the model."""

import numpy as np
import pytest
from scipy.special import logit
from scipy.stats import norm

from oldnew.errors import InputError
from oldnew.results.decisions import DEPENDS, USUAL, Decision, decide, disagree
from oldnew.results.other_scale import on_other_scale
from tests.experiments import KINDS, task_for, task_of
from tests.unsampled import population, written_fit


@pytest.mark.parametrize(
    ("lower", "upper", "pr_rope", "expected"),
    [
        (0.2, 0.5, 0.03, ("clear", 1)),
        (-0.5, -0.2, 0.03, ("clear", -1)),
        (0.02, 0.3, 0.6, ("tentative", 1)),
        (0.02, 0.15, 0.99, ("negligible", 1)),
        (-0.1, 0.2, 0.89, ("negligible", 0)),
        (-0.1, 0.2, 0.88, ("uncertain", 0)),
        (-0.4, 0.4, 0.51, ("uncertain", 0)),
    ],
)
def test_decisions_are_the_same_for_log_odds_and_odds_ratios(lower, upper, pr_rope, expected):
    assert decide({"lower": lower, "upper": upper, "pr_rope": pr_rope}, 0.18) == expected
    ratios = {"lower": np.exp(lower), "upper": np.exp(upper), "pr_rope": pr_rope}
    assert decide(ratios, 0.18, odds_ratio=True) == expected


def test_negligible_takes_as_much_of_the_posterior_as_the_interval_holds():
    assert decide({"lower": -0.2, "upper": 0.2, "pr_rope": 0.93}, 0.18, interval=0.95).strength == "uncertain"


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (("clear", 1), ("tentative", 1), False),
        (("clear", 1), ("negligible", 1), True),
        (("clear", 1), ("clear", -1), True),
        (("tentative", -1), ("uncertain", 0), True),
        (("tentative", 1), ("negligible", 1), False),
        (("negligible", 1), ("uncertain", 0), False),
    ],
)
def test_which_decisions_disagree(first, second, expected):
    first, second = Decision(*first), Decision(*second)
    assert disagree(first, second) == disagree(second, first) == expected


@pytest.mark.parametrize(
    "rules", [{"interval": 100}, {"interval": 5}, {"interval": "95"}, {"rope": 0}, {"rope": np.inf}]
)
def test_impossible_rules_are_refused(rules):
    with pytest.raises(InputError):
        USUAL.changed(**rules)


def task(kind, model):
    return task_for(KINDS[kind][0], **KINDS[kind][1] | {"model": model})


def test_d_prime_from_the_2ht_is_its_mean_over_people():
    two_ht, rng = task("one cell", "2ht"), np.random.default_rng(0)
    given = population(two_ht, rng, (1, 1), means={"memory": 0.5, "bias": -1.0}, sd=0.7)
    detect, guess = 1 / (1 + np.exp(-rng.normal([[0.5], [-1]], 0.7, (2, 400_000))))
    d_prime = norm.ppf(detect + (1 - detect) * guess) - norm.ppf((1 - detect) * guess)
    assert on_other_scale(two_ht.structure, given).item() == pytest.approx(d_prime.mean(), abs=0.005)


def test_log_odds_from_sdt_are_those_of_hits_less_false_alarms():
    sdt = task("one cell", "sdt")
    given = population(sdt, np.random.default_rng(0), (1, 1), means={"memory": 1.4, "bias": 0.5})
    assert on_other_scale(sdt.structure, given).item() == pytest.approx(logit(norm.cdf(0.2) - norm.cdf(-1.2)))


def stating(task, term, parameter, size):
    """The truth that gives this effect between the two ends of a factor, or per SD of a slope."""
    structure = task.structure
    if term == ("category",):
        return {"category_effect": size * (np.array(structure.parts) == parameter)}
    shifts = [
        (each.term, structure.weights[each.weight].parameter) == (term, parameter)
        for each in structure.shifts
    ]
    if any(shifts):
        # A factor's first level gets the positive half of its coefficient.
        return {"shifts": size * np.array(shifts) * (1 if set(term) & set(structure.standards) else -1)}
    [label] = (each.label for each in structure.weights if (each.term, each.parameter) == (term, parameter))
    return {"means": {label: size}}


def decision(kind, model, term, *, memory, bias):
    chosen = task(kind, model)
    first, second = (stating(chosen, term, *each) for each in (("memory", memory), ("bias", bias)))
    truth = {key: first[key] | second[key] if key == "means" else first[key] + second[key] for key in first}
    # Off centre, where the two theories' scales part.
    truth["means"] = truth.get("means", {}) | {"memory": 0.0 if model == "2ht" else 1.5, "bias": -1.2}
    effects = written_fit(chosen, draws=30, **truth).effects().set_index(["parameter", "term"])
    return effects["decision"].to_dict()["memory", ":".join(term)]


@pytest.mark.parametrize("model", ["2ht", "sdt"])
@pytest.mark.parametrize(
    ("kind", "term"),
    [
        ("empty cells", ("depth",)),
        ("groups left out", ("depth",)),
        ("two factors between", ("group",)),
        ("an empty group", ("sex",)),
        ("slopes", ("age",)),
        ("slopes", ("size",)),
        ("the paper's", ("category",)),
    ],
)
def test_a_shift_of_bias_leaves_to_the_model_no_effect_on_memory_but_not_a_large_one(kind, term, model):
    shift = 1.5 if model == "2ht" else 0.7
    assert decision(kind, model, term, memory=0, bias=shift) == DEPENDS
    assert decision(kind, model, term, memory=1.2, bias=shift) == "clear"
    assert decision(kind, model, term, memory=0, bias=0) == "negligible"


def test_the_summary_and_contrasts_say_so_too_but_not_of_a_level_or_of_ratings():
    fit = written_fit(task_of("empty cells"), means={"bias": -1.2, "bias: deep vs shallow": 1.5})
    assert fit.summary().set_index("quantity")["decision"]["depth_effect"] == DEPENDS
    assert fit.contrast({"deep": 1, "shallow": -1})["decision"].item() == DEPENDS
    assert fit.contrast({"deep": 1})["decision"].item() == "clear"
    assert "threshold and signal-detection models disagree" in repr(fit)
    ratings = written_fit(task_of("ratings"), means={"bias": -1.2, "bias: deep vs shallow": 1.5})
    assert DEPENDS not in repr(ratings)
