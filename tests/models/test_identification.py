"""What the data cannot identify is refused by name, and what they can is not."""

import pytest

from oldnew.errors import InputError
from tests.experiments import (
    CONDITION,
    DEPTH,
    GROUP,
    KINDS,
    PHASE,
    SEX,
    SOURCE_TREE,
    answered,
    rated,
    task_for,
    trials,
)

SOURCES = KINDS["a tree"][0]
GROUPED = answered(trials(8, 2, shared=PHASE, within=CONDITION, between=GROUP | SEX)).drop(columns="item")
FACTORS = PHASE | CONDITION | GROUP


def test_a_tree_with_more_parameters_than_free_categories():
    with pytest.raises(
        InputError, match="source_monitoring model is not identified: other values of D1, d1, a, b, "
    ):
        task_for(SOURCES, model=SOURCE_TREE)
    fixed = task_for(SOURCES, model=SOURCE_TREE, equal=["D1=D2=D3", "d1=d2=0.3"])
    assert fixed.structure.labels == ["D1", "a", "b", "g"]


def test_only_the_parameters_that_trade_off_are_named():
    """Six free categories stand against six parameters, but knowing a source and guessing it look the same."""
    with pytest.raises(
        InputError, match=r"other values of d1, a, d2 would.*theory supports, as in --equal A=B"
    ):
        task_for(SOURCES, model=SOURCE_TREE, equal="D1=D2=D3")


def test_a_trees_parameter_that_is_not_identified_stays_so_with_a_factor():
    table, options = KINDS["a tree with predictors"]
    with pytest.raises(InputError, match="other values of d1, a, d2 would"):
        task_for(table, **options | {"equal": "D1=D2=D3"})


@pytest.mark.parametrize("model", ["evsd", "uvsd", "dpsd", "2ht-ratings"])
@pytest.mark.parametrize("scale", [3, 4])
def test_the_models_of_ratings_are_identified_on_the_shortest_scales(model, scale):
    task = task_for(rated(trials(4), scale=scale), model=model)
    assert len(task.structure.weights) <= 2 * (scale - 1)


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        (
            GROUPED.query("participant < 'p002'"),
            {"factors": PHASE | CONDITION | {"group": ["placebo"]}},
            "at least 3",
        ),
        (GROUPED.query("phase != 'mid' or condition != 'b'"), {}, "old items of 'mid', 'b', 'placebo'"),
        (GROUPED.query("group != 'drug' or sex != 'm'"), {"factors": FACTORS | SEX}, "group:sex on memory"),
        (
            GROUPED.assign(dose=(GROUPED["group"] == "drug") * 5),
            {"slopes": "dose"},
            "group on memory, dose on",
        ),
        (
            GROUPED.assign(months=12 * GROUPED["age"]),
            {"slopes": ["age", "months"]},
            "of age on memory, months on",
        ),
        (
            GROUPED.assign(load=(GROUPED["condition"] == "b") * 2),
            {"slopes": "load"},
            "condition on memory, load on",
        ),
    ],
)
def test_effects_that_the_design_cannot_tell_apart(table, options, cause):
    with pytest.raises(InputError, match=cause):
        task_for(table, **{"factors": FACTORS} | options)


def test_an_empty_cell_is_no_obstacle_without_the_interaction():
    table = GROUPED.query("phase != 'mid' or condition != 'b'")
    task = task_for(table, factors=FACTORS, formula="memory ~ phase + condition")
    assert task.structure.labels[:4] == ["memory", "mid vs pre", "post vs mid", "b vs a"]


def test_too_many_weights_are_refused_with_a_remedy_that_works():
    many = DEPTH | {"list": [f"l{n}" for n in range(12)]}
    table = answered(trials(3, 2, within=many)).drop(columns="item")
    with pytest.raises(InputError, match=r"48 weights for each participant.*\(a \| participant\)"):
        task_for(table, factors=many)
    fewer = task_for(table, factors=many, formula="memory ~ depth * list + (depth | participant)")
    assert fewer.structure.varies.sum() == 26
