"""Declared factors, slopes and items."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

import oldnew
from oldnew.data.design import Factor, Slope
from oldnew.data.items import nested_in
from oldnew.data.read import read
from oldnew.data.tally import recount
from oldnew.errors import InputError

DEPTH, DELAY = ("shallow", "deep"), ("hour", "week")
FACTORS = {"depth": DEPTH, "delay": DELAY}


@pytest.fixture
def trials():
    """Everyone says "old" to 2, 3, 4 and 5 of the old items in the four cells, and to 1 of the new ones."""
    rows = [
        (f"p{person}", status, depth, delay, "old" if trial < (2 + cell if status == "old" else 1) else "new")
        for person, status, trial in product(range(4), ("old", "new"), range(6))
        for cell, (delay, depth) in enumerate(product(DELAY, DEPTH))
    ]
    return pd.DataFrame(rows, columns=["participant", "status", "depth", "delay", "response"])


def scopes(experiment):
    return {factor.name: factor.scope for factor in experiment.counts.design.factors}


@pytest.mark.parametrize(
    "options",
    [
        {"factors": FACTORS},
        {"factor": ["depth=shallow,deep", 'delay = hour, "week"']},
        {"factor": "delay=hour,week", "description": {"factors": {"depth": DEPTH}}},
        {"factors": {"Depth": DEPTH}, "description": {"factors": {"depth": DEPTH[::-1], "delay": DELAY}}},
    ],
)
def test_ways_to_declare_factors(trials, options):
    counts = read(trials, **options).counts
    assert counts.design.factors == (Factor("depth", DEPTH), Factor("delay", DELAY))
    assert counts.n_old[0].tolist() == [2, 3, 4, 5, 1, 1, 1, 1]


def test_scope_is_read_from_the_data(trials):
    trials["arm"] = np.where(trials["participant"] < "p2", "a", "b")
    trials.loc[trials["status"] == "new", ["delay", "arm"]] = ""
    experiment = read(trials, factors=FACTORS | {"arm": ["b", "a"]})
    assert scopes(experiment) == {"depth": "within", "delay": "shared", "arm": "between"}
    assert experiment.counts.n_old[0].tolist() == [2, 4, 3, 5, 2, 2]
    assert experiment.counts.participants["arm"].tolist() == ["a", "a", "b", "b"]
    assert set(experiment.trials["arm"]) == {"a", "b"}
    said = read(trials, factors=FACTORS, description={"new_shared_by": "depth"})
    assert said.counts.n_old[0].tolist() == [2, 3, 4, 5, 4]


def test_a_restated_built_in_factor_takes_its_place_and_its_scope_from_the_data(trials):
    table = trials.rename(columns={"delay": "phase"})
    table["condition"] = np.where(table["participant"] < "p2", "a", "b")
    found = scopes(read(table, factors={"depth": DEPTH, "condition": ["a", "b"], "phase": DELAY}))
    assert list(found.items()) == [("depth", "within"), ("condition", "between"), ("phase", "shared")]


def test_a_group_within_people_needs_another_name_as_results_keep_that_one_for_groups_of_people(trials):
    table = trials.rename(columns={"depth": "group"})
    with pytest.raises(InputError, match='kind = "group", and add --factor kind='):
        read(table, factors={"group": DEPTH})
    renamed = read(table, factors={"kind": DEPTH}, description={"columns": {"kind": "group"}})
    assert scopes(renamed) == {"kind": "within"}


def test_groups_whose_labels_would_be_the_same_are_refused(trials):
    levels = {"one": ["a", "a, b"], "two": ["b, c", "c"]}
    first = trials["participant"] < "p2"
    table = trials.assign(**{name: np.where(first, *labels) for name, labels in levels.items()})
    with pytest.raises(InputError, match="two groups one name"):
        read(table, factors=levels)


def test_no_order_is_guessed(trials):
    with pytest.raises(InputError, match="--factor depth=ref,other"):
        read(trials, factor="depth")
    assert oldnew.check(trials, factor="depth").facts["Factor depth"] == "deep, shallow"
    trials["depth"] = pd.Categorical(trials["depth"], DEPTH, ordered=True)
    assert read(trials, factor="depth").counts.design.levels("depth") == DEPTH


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"factor": "Status=old,new"}, 'cannot be called "Status"'),
        ({"slope": "weight"}, 'cannot be called "weight"'),
        ({"slope": "a/b"}, 'cannot be called "a/b"'),
        ({"factor": "a`b=1,2"}, 'cannot be called "a`b"'),
        ({"factor": "depth=shallow,deep", "slope": "Depth"}, "cannot be a slope too"),
        ({"factor": ["depth=shallow,deep", "depth=deep,shallow"]}, "given twice"),
        ({"factor": "dept=shallow,deep"}, 'no column "dept"'),
        ({"factor": "depth=shallow"}, '"deep" is an unknown label'),
        ({"factors": {"depth": set(DEPTH)}}, "A set has no order"),
        ({"slope": "age"}, 'no column for the slope "age"'),
        ({"slope": "depth"}, '"shallow" is not a number'),
        ({"description": {"columns": {"level": "depth"}}}, "list it in `factors`"),
        ({"description": {"new_shared_by": "depth"}}, 'new_shared_by: "depth" is none of'),
    ],
)
def test_refusals(trials, options, message):
    with pytest.raises(InputError, match=message):
        read(trials, **options)


def test_factors_and_slopes_in_a_wide_table():
    table = pd.DataFrame({"participant": ["a", "b"], "arm": [1, 2], "h1": [5, 6], "h2": [7, 8], "fa": [1, 2]})
    description = {
        "factors": {"drug": ["no", "yes"]},
        "slopes": "seconds",
        "columns": {"drug": "arm"},
        "values": {"drug": {"yes": 1, "no": 2}},
        "cells": [
            {"status": "old", "seconds": 0.5, "n_old": "h1", "n_trials": 10},
            {"status": "old", "seconds": 2, "n_old": "h2", "n_trials": 10},
            {"status": "new", "n_old": "fa", "n_trials": 10},
        ],
    }
    counts = read(table, description=description).counts
    assert counts.participants["drug"].tolist() == ["yes", "no"]
    assert counts.rows["seconds"].fillna(-1).tolist() == [0.5, 2, -1] * 2
    assert counts.n[:, 1].tolist() == [5, 7, 1, 6, 8, 2]


@pytest.mark.parametrize("kind", ["factor", "slope"])
def test_repeated_false_alarms_are_never_added_up(kind):
    table = pd.DataFrame(
        {"participant": list("aabbcc"), "times": [1, 2] * 3, "h": 7, "fa": [1, 1, 2, 2, 3, 3]}
    )
    cells = [{"status": s, "n_old": column, "n_trials": 10} for s, column in (("old", "h"), ("new", "fa"))]
    option = {"factor": "times=1,2"} if kind == "factor" else {"slope": "times"}
    with pytest.raises(InputError, match='new_shared_by = "times"'):
        read(table, description={"cells": cells}, **option)
    counts = read(table, description={"cells": cells, "new_shared_by": "times"}, **option).counts
    assert (counts.n_old[:, -1].tolist(), counts.n_trials[0, -1]) == ([1, 2, 3], 10)


@pytest.mark.parametrize("on_new", [0, None])
def test_the_scopes_of_slopes(trials, on_new):
    trials["age"] = trials["participant"].map({"p0": 20, "p1": 30, "p2": None, "p3": 50})
    trials["position"] = np.arange(len(trials)) % 2
    trials["lag"] = (np.arange(len(trials)) % 3 + 1.0) * trials["status"].map({"old": 1, "new": np.nan})
    trials.loc[trials["status"] == "new", "lag"] = on_new
    trials.loc[0, "lag"] = None
    experiment = read(trials, slopes=["age", "position", "lag"])
    counts = experiment.counts
    assert counts.design.slopes == (Slope("age"), Slope("position", "within"), Slope("lag", "shared"))
    assert counts.participants["age"].to_dict() == {"p0": 20, "p1": 30, "p3": 50}
    assert counts.rows["lag"].isna().tolist() == (counts.rows["cell"] == 1).tolist()
    assert len(counts.rows) == 3 * (2 * 3 + 2)
    assert experiment.notes == (
        'Left out 1 participant with no "age": "p2".',
        'Left out 1 trial with no "lag", from 1 participant.',
    )
    assert (recount(experiment).n == counts.n).all()


def test_a_slope_from_the_covariates(trials):
    people = pd.DataFrame({"participant": ["p3", "p0", "p1"], "Age": [50, 20, 30]})
    experiment = read(trials, slope="age", covariates=people)
    assert experiment.counts.participants["age"].to_dict() == {"p0": 20, "p1": 30, "p3": 50}
    assert experiment.covariates.index.tolist() == sorted(set(experiment.trials["participant"]))
    with pytest.raises(InputError, match="fewer than two different values"):
        read(trials, slope="age", covariates=people.assign(Age=1))


def test_items(trials):
    number = trials.groupby("participant").cumcount()
    trials = trials.assign(item=number // 2, category=trials["depth"])
    trials.loc[0, ["response", "item"]] = None
    rows = read(trials).counts.rows
    assert (len(rows), rows["item"].nunique()) == (len(trials) - 1, 48)
    assert "3 (deep)" in set(rows["item"])
    trials.loc[1, "item"] = None
    experiment = read(trials)
    assert "item" not in experiment.counts.rows
    assert "item is blank on 1 answered trial" in experiment.notes[-1]


def test_what_items_are_nested_in(trials):
    person, number = trials["participant"].str[1].astype(int), trials.groupby("participant").cumcount()
    trials["item"] = number ^ (person % 2)  # Every other person has the two depths' items swapped.
    trials["length"], trials["position"] = trials["item"] % 5, (number + person) % 7
    options = {"factors": FACTORS, "slopes": ["length", "position"]}
    assert nested_in(read(trials, **options).counts) == ("delay", "length")
    assert "Item effects will be fitted" in oldnew.check(trials, **options).notes[-1]
    assert nested_in(read(trials[person < 2], **options).counts) == ()
    trials.loc[trials["status"] == "new", "delay"] = ""
    assert nested_in(read(trials, factors=FACTORS).counts) == ("delay",)


def test_a_column_that_is_named_as_the_group_is_not_the_condition_too(trials):
    trials["condition"] = np.where(trials["participant"] < "p2", "a", "b")
    experiment = read(trials, description={"columns": {"group": "condition"}}, groups=["a", "b"])
    assert (scopes(experiment), experiment.notes) == ({"group": "between"}, ())


@pytest.mark.parametrize("written", ["1,472.25", "1.472,25", "1 472,25", "1'472.25"])
def test_marks_for_thousands(trials, written):
    trials["income"] = np.where(trials["participant"] == "p0", written, "3")
    assert read(trials, slope="income").counts.participants["income"].tolist() == [1472.25, 3, 3, 3]
    trials.loc[trials["participant"] == "p1", "income"] = f"2{written[1]}500"
    if written[1] in ".,":
        with pytest.raises(InputError, match="decimals or thousands"):
            read(trials, slope="income")
    else:
        assert read(trials, slope="income").counts.participants.loc["p1", "income"] == 2500
