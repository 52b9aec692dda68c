"""Tables and figures for designs other than the paper's, from posteriors whose truth is known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st

from oldnew.data.design import Design
from oldnew.data.plan import plan_counts
from oldnew.figures.convergence import trace_figure
from paper.diagrams.correlations import draw_correlations
from oldnew.figures.recognition import recognition_figure
from oldnew.figures.style import new_figure
from oldnew.inference.fit import Fit
from oldnew.inference.task import Task
from oldnew.inference.verdict import Diagnostics
from oldnew.models.model import Model
from oldnew.models.parameters import DIMENSIONS
from oldnew.present.notation import number, probability
from paper.analyses.map import cluster_participants
from oldnew.results.convergence import diagnostics_table, slowest_draws
from paper.analyses.correlations import coding_correlations, correlation_table
from oldnew.results.decisions import decide
from paper.analyses.map_features import map_features
from oldnew.results.priors import priors_table
from oldnew.results.summary import summarise

DRAWS = (2, 300)


def known_fit(design, *, likelihood="2ht", correlation=0.5, subgroups=1, groups=()):
    """Every weight has a mean near 0.4 and an SD of 1. Subgroups lie 2 apart on each."""
    rng, size = np.random.default_rng(0), design.n_cells
    counts = plan_counts(design, 12)
    if groups:
        counts = replace(
            counts, groups=groups, participants=counts.participants.assign(group=np.resize(groups, 12))
        )
    pairs = correlation * (1 + rng.normal(0, 0.05, (*DRAWS, 1, 1))) * (1 - np.eye(size)) + np.eye(size)
    draws = {
        "mean": rng.normal(0.4, 0.05, (*DRAWS, subgroups, size)) + 2 * np.arange(subgroups)[:, None],
        "share": np.full((*DRAWS, subgroups), 1 / subgroups),
        "sd": np.ones((*DRAWS, size)),
        "correlation": pairs,
    } | ({"group_effect": rng.normal(0, 0.05, (*DRAWS, len(groups), size))} if groups else {})
    names = list(design.weights.index)
    labels = {"weight": names, "other_weight": names, "subgroup": np.arange(subgroups) + 1}
    posterior = xr.Dataset(
        {name: (("chain", "draw", *DIMENSIONS[name]), values) for name, values in draws.items()},
        labels | ({"group": list(groups)} if groups else {}),
    )
    model = Model.preset(likelihood=likelihood, population="mixture" if subgroups > 1 else "normal")
    return Fit(Task(model, counts), Diagnostics(*DRAWS, 5000, 5000, 1.0, 0, ""), {"posterior": posterior}, {})


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("design", "options", "n_axes"),
    [
        (Design(), {}, 1),
        (Design(("$x^$", "b"), ("_a", "b", "c"), shared_new=True), {"likelihood": "sdt"}, 2),
        (Design(("a", "b"), ("x", "y")), {"groups": ("one", "two", "three", "four")}, 8),
        (Design(conditions=("x", "y")), {"subgroups": 2}, 4),
    ],
)
def test_the_recognition_figure_draws_every_cell(design, options, n_axes):
    fit = known_fit(design, **options)
    summary = summarise(fit)
    figure = recognition_figure(summary, fit.model.scale)
    figure.draw_without_rendering()
    assert len(figure.axes) == n_axes
    cells = summary[summary["quantity"] == fit.model.scale.memory]
    expected = cells.loc[
        (cells["group"] != "") | ("groups" not in options and "subgroups" not in options), "mean"
    ]
    drawn = [y for ax in figure.axes for line in ax.lines for y in line.get_ydata()]
    assert set(expected) <= set(drawn)


def test_correlations_are_listed_once_for_each_pair_of_memory_weights():
    table = correlation_table(known_fit(Design(("a", "b"), ("x", "y"))))
    assert table["mean"].to_numpy() == pytest.approx([0.5] * 6, abs=0.01)
    assert (table["pr_rope"] == 0).all()
    figure = new_figure(2)
    draw_correlations(figure, table)
    assert [text.get_text() for text in figure.axes[0].texts].count(".50") == 6


@pytest.mark.parametrize("fit", [known_fit(Design()), known_fit(Design(("a", "b")), correlation=0)])
def test_a_correlation_that_is_not_estimated_has_no_row(fit):
    assert correlation_table(fit).empty


def test_subgroups_induce_a_correlation():
    # A variance of 1 within subgroups, and 1 between them that both weights share.
    table = correlation_table(known_fit(Design(("a", "b")), correlation=0, subgroups=2))
    assert table["mean"].item() == pytest.approx(0.5, abs=0.01)


def test_coding_correlations_are_those_of_independent_cells():
    design = Design(("a", "b", "c"), ("x", "y", "z"))
    weights = design.contrasts @ np.random.default_rng(0).normal(size=(design.n_cells, 40_000))
    assert coding_correlations(design).to_numpy() == pytest.approx(np.corrcoef(weights), abs=0.03)


def test_diagnostics_find_the_stuck_chain():
    fit = known_fit(Design(("a", "b")))
    fit.groups["posterior"]["mean"][0, :, 0, 1] += 1
    table = diagnostics_table(fit)
    assert table["parameters"].to_dict() == {"mean": 3, "correlation": 1}
    assert table["r_hat"]["mean"] > 1.5 > 1.02 > table["r_hat"]["correlation"]
    draws = slowest_draws(fit)
    assert next(iter(draws)) == "mean: b vs a"
    assert len(trace_figure(draws).axes) == 4


def test_the_priors_table_lists_only_priors_in_use(small_counts):
    simplest = priors_table(Model.preset(), plan_counts(Design(), 5))
    assert list(simplest.index) == ["memory_mean", "bias_mean", "participant_sd"]
    mixture = priors_table(Model.preset("paper", population="mixture"), small_counts)
    assert set(mixture.index) - set(simplest.index) == {
        "effect",
        "category_effect",
        "correlation",
        "study_sd",
        "share",
    }
    assert mixture["prior"]["participant_sd"] == "Gamma(5, 10)"


def test_map_features_tell_the_dividing_weight_from_noise():
    pytest.importorskip("somoclu")
    values = np.random.default_rng(0).normal(size=(200, 3)) + np.repeat([[0, 0, 0], [20, 20, 0]], 100, axis=0)
    weights = pd.DataFrame(values, columns=["a", "b", "noise"])
    features = map_features(cluster_participants(weights, n_epochs=30, order_by="a"), weights)
    # Two equal halves that hardly overlap lie two SDs apart.
    assert features["separation"]["a"] == pytest.approx(2, abs=0.05)
    assert features["smoothness"]["a"] > 0.5


@pytest.mark.parametrize(
    ("lower", "upper", "pr_rope", "expected"),
    [
        (0.2, 0.5, 0.03, ("clear", 1)),
        (-0.5, -0.2, 0.03, ("clear", -1)),
        (0.02, 0.15, 0.99, ("tentative", 1)),
        (-0.1, 0.2, 0.9, ("negligible", 0)),
        (-0.6, 0.9, 0.3, ("uncertain", 0)),
    ],
)
def test_decisions_are_the_same_for_log_odds_and_odds_ratios(lower, upper, pr_rope, expected):
    assert decide({"lower": lower, "upper": upper, "pr_rope": pr_rope}, 0.18) == expected
    assert (
        decide({"lower": np.exp(lower), "upper": np.exp(upper), "pr_rope": pr_rope}, 0.18, odds_ratio=True)
        == expected
    )


@settings(derandomize=True, deadline=None)
@given(st.floats(-1e6, 1e6), st.integers(0, 3), st.booleans())
def test_a_printed_number_reads_back(value, decimals, bounded):
    text = number(value, decimals, bounded=bounded)
    read = float(text.replace("−", "-").replace(",", ""))
    assert read == round(value, decimals)
    assert "-" not in text and text.startswith("−") == (read < 0)


def test_a_probability_is_never_printed_as_certain():
    assert [probability(p) for p in (0, 0.004, 0.01, 0.99, 0.996)] == ["<.01", "<.01", ".01", ".99", ">.99"]
