"""The book's analyses for designs other than the paper's, from posteriors whose truth is known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from oldnew.data.design import Design
from oldnew.data.plan import plan_counts
from oldnew.figures.style import new_figure
from oldnew.inference.fit import Fit
from oldnew.inference.task import Task
from oldnew.inference.verdict import Diagnostics
from oldnew.models.model import Model
from oldnew.models.parameters import DIMENSIONS
from paper.analyses.correlations import coding_correlations, correlation_table
from paper.analyses.map import cluster_participants
from paper.analyses.map_features import map_features
from paper.diagrams.correlations import draw_correlations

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


def test_map_features_tell_the_dividing_weight_from_noise():
    pytest.importorskip("somoclu")
    values = np.random.default_rng(0).normal(size=(200, 3)) + np.repeat([[0, 0, 0], [20, 20, 0]], 100, axis=0)
    weights = pd.DataFrame(values, columns=["a", "b", "noise"])
    features = map_features(cluster_participants(weights, n_epochs=30, order_by="a"), weights)
    # Two equal halves that hardly overlap lie two SDs apart.
    assert features["separation"]["a"] == pytest.approx(2, abs=0.05)
    assert features["smoothness"]["a"] > 0.5
