"""The rule that gives the verdict, and the whole test on data whose truth is known."""

import json
from math import inf

import numpy as np
import pandas as pd
import pytest

from oldnew.errors import InputError
from oldnew.inference.runner import Runner
from oldnew.reporting.outcomes import Subgroups
from oldnew.results.subgroups.calibration import Calibration
from oldnew.results.subgroups.evidence import Evidence, weigh_subgroups
from oldnew.results.subgroups.histograms import histograms
from oldnew.results.subgroups.inversion import Bound, PValue
from oldnew.results.subgroups.positions import MAIN_AXIS, OVERALL
from oldnew.results.subgroups.sample import Sample
from oldnew.results.subgroups.shapes import NORMAL, Groups
from tests.experiments import CASES, DEPTH, KINDS, answered, by, rated, task_for, task_of, trials

HERE = Runner(workers=1, progress=False)


def evidence(normal, peak, gap, unsettled=""):
    normal, peak = (PValue(p, 0.01, name != unsettled) for name, p in (("normal", normal), ("peak", peak)))
    return Evidence(285, normal, peak, {MAIN_AXIS: Bound(gap, 0.1, 0.5, unsettled != "bound")}, 8.0, 1000)


@pytest.mark.parametrize(
    ("found", "verdict", "on_border"),
    [
        ((0.05, 0.05, inf), "two groups", False),
        ((0.01, 0.06, 3.0), "undecided", False),
        ((0.06, 0.01, 4.9), "one population", False),
        ((0.5, 0.5, 5.0), "undecided", False),
        ((0.5, 0.5, inf), "undecided", False),
        ((0.5, 0.5, 4.9, "bound"), "undecided", True),
        ((0.01, 0.049, 9.0, "peak"), "undecided", True),
        ((0.051, 0.5, 4.0, "normal"), "undecided", True),
        # Neither side of these borders would be another verdict.
        ((0.051, 0.5, 9.0, "normal"), "undecided", False),
        ((0.5, 0.05, 3.0, "peak"), "one population", False),
    ],
)
def test_the_rule(found, verdict, on_border):
    outcome = Subgroups(evidence(*found), None)
    stated = json.loads(outcome.to_json(), parse_constant=pytest.fail)
    assert (stated["verdict"], stated["on_border"]) == (verdict, on_border)
    assert ("border" in outcome.explanation) == on_border
    assert ("no upper bound" in outcome.explanation) == (stated["gap_bound"] is None) == (found[2] == inf)


def with_benefit(gap, *, people=80, items=60, answer=answered):
    """Deep encoding helps every other person by `gap` SDs more."""
    table = trials(people, items, within=DEPTH).drop(columns="item")
    second = table["participant"].str[1:].astype(int) % 2
    benefit = (by(table, "participant", np.random.default_rng(3), 1) + gap * (second - 0.5)) / np.hypot(
        1, gap / 2
    )
    return task_for(
        answer(table, memory=1.5 + benefit * ((table["depth"] == "deep") - 0.5)), model="sdt", factors=DEPTH
    )


@pytest.mark.parametrize("answer", [answered, rated])
def test_groups_far_apart_are_found(answer):
    assert (
        weigh_subgroups(with_benefit(10, items=150, answer=answer), HERE, precise=False).verdict
        == "two groups"
    )


def test_one_well_measured_population_is_called_one():
    found = weigh_subgroups(with_benefit(0, people=150, items=150), HERE, precise=False)
    assert found.verdict == "one population"
    assert found.along == MAIN_AXIS


def test_sixteen_people_decide_nothing():
    found = weigh_subgroups(with_benefit(0, people=16, items=10), HERE, precise=False)
    assert (found.verdict, found.bound.gap) == ("undecided", inf)


@pytest.mark.slow
def test_close_groups_that_correlate_inside_are_not_denied():
    orders = {"phase": ["pre", "conditioning", "post"], "condition": ["CS-", "CS+"]}
    task = task_for(pd.read_csv(CASES / "close-groups.csv"), factors=orders)
    assert weigh_subgroups(task, Runner(progress=False), precise=False).verdict != "one population"


@pytest.mark.parametrize("kind", [kind for kind in KINDS if not kind.startswith("curves")])
def test_every_design_can_be_simulated(kind):
    sample = Sample.of(task_of(kind))
    along = next(iter(sample.positions))
    assert np.isfinite(sample.simulate(along, Groups(0.5, 4), 2, [1])).all()
    bins = histograms(sample, simulations=2)
    assert bins["observed"].sum() == len(sample.positions[along].mean)


def test_one_cell_has_overall_memory_alone():
    assert list(Sample.of(task_of("one cell")).positions) == [OVERALL]


def test_memory_that_does_not_vary_is_refused():
    task = task_for(answered(trials()), formulas=["memory ~ 1 + (0 | participant)"], items=False)
    with pytest.raises(InputError, match="does not vary by participant"):
        Sample.of(task)


def test_simulations_do_not_depend_on_the_order_of_asking():
    sample = Sample.of(task_of("one cell"))
    at_once, in_steps = (Calibration(sample, 1, HERE) for _ in range(2))
    in_steps.draw({(OVERALL, Groups(0.5, 3)): 50, (OVERALL, NORMAL): 50})
    first, second = (each.draw({(OVERALL, NORMAL): 100})[0].against_normal for each in (at_once, in_steps))
    np.testing.assert_array_equal(first, second)
    assert len(set(first)) == 100
