"""Every figure of a fit, for designs and labels that strain it."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.collections import LineCollection, PathCollection

from oldnew.data.design import Design, Factor, Slope
from oldnew.data.eqn import read_equations
from oldnew.figures.classical import rates_figure
from oldnew.figures.convergence import trace_figure
from oldnew.figures.curves import curves_figure
from oldnew.figures.effects import effects_figure
from oldnew.figures.parameters import parameters_figure
from oldnew.figures.participants import participants_figure
from oldnew.figures.predictive import predictive_figure
from oldnew.figures.recognition import recognition_figure
from oldnew.figures.roc import roc_figure
from oldnew.figures.subgroups import subgroups_figure
from oldnew.results.classical import participant_rates
from oldnew.results.convergence import slowest_draws
from oldnew.results.participant_effects import participant_effects
from oldnew.results.predictive import posterior_checks
from oldnew.results.subgroups.histograms import histograms
from oldnew.results.subgroups.sample import Sample
from oldnew.results.subgroups.shapes import Groups
from tests.made_up import made_up_fit

# The layout warns when it gives up.
pytestmark = pytest.mark.filterwarnings("error", "ignore:Glyph")

TREE = read_equations(Path(__file__).parents[2] / "examples" / "singmann2013.eqn")
LONG = "words that were studied under divided attention while listening to a stream of digits, list "
PAPER = Design.of(["pre", "during", "post"], ["CS-", "CS+"])
FACTORIAL = Design((Factor("depth", ("shallow", "deep")), Factor("delay", ("hour", "week"))), (Slope("age"),))
STRAINING = {
    "one cell": (Design(), "sdt"),
    "long labels": (
        Design.of([LONG + "1", LONG + "2"], [r"$\oops{$", "_" + LONG], ["統制群の参加者" * 4, LONG]).rated(4),
        "dpsd",
    ),
    "many levels": (Design((Factor("lag", tuple(f"lag {n}" for n in range(16)), "shared"),)), "2ht"),
    "tree": (
        Design(
            (Factor("race", ("a", "b")), Factor("site", ("x", "y"), "between")),
            kind="categories",
            trees=TREE.trees,
        ),
        TREE,
    ),
}


def figures_of(fit):
    summary, people = fit.summary(), fit.by_participant()
    yield recognition_figure(summary, fit.model.scale, people=people)
    yield parameters_figure(summary, fit.model.family.parameters, people=people)
    yield participants_figure(people, fit.structure)
    yield predictive_figure(posterior_checks(fit))
    yield rates_figure(fit.counts)
    if len(effects := fit.effects()):
        yield effects_figure(effects, fit.structure, people=participant_effects(fit))
    if fit.counts.design.scales:
        yield roc_figure(fit.roc())


def drawn(ax, kind):
    return [each for each in ax.collections if isinstance(each, kind)]


@pytest.mark.parametrize("name", STRAINING)
def test_all_text_is_on_the_figure_and_labels_stay_apart(name):
    for figure in figures_of(made_up_fit(*STRAINING[name])):
        figure.draw_without_rendering()
        assert figure.bbox_inches.padded(0.05).contains(*figure.get_tightbbox().p0)
        assert figure.bbox_inches.padded(0.05).contains(*figure.get_tightbbox().p1)
        for ax in figure.axes:
            for labels in (ax.get_xticklabels(), ax.get_yticklabels()):
                level = [label for label in labels if label.get_text() and not label.get_rotation()]
                assert not any(
                    a.get_window_extent().overlaps(b.get_window_extent()) for a, b in pairwise(level)
                )
                assert len({label.get_text() for label in level}) == len(level)


def test_participants_stand_beside_their_cells_interval():
    fit = made_up_fit(PAPER, weights={"CS+ vs CS-": 1})
    summary, people = fit.summary(rope=0.4), fit.by_participant()
    cells, effects = recognition_figure(summary, fit.model.scale, people=people, rope=0.4).axes
    intervals = np.array([line for each in drawn(cells, LineCollection) for line in each.get_segments()])
    intervals = intervals[intervals[:, 0, 0].argsort()]
    np.testing.assert_allclose(
        intervals[:, :, 1], summary.query("quantity == 'recognition'")[["lower", "upper"]]
    )
    x, y = drawn(cells, PathCollection)[0].get_offsets().T
    assert np.abs(x[:, None] - intervals[:, 0, 0]).min() > 0.02
    in_last = people.query("quantity == 'recognition' and phase == 'post' and condition == 'CS+'")
    np.testing.assert_allclose(y[x > intervals[-1, 0, 0]], in_last["mean"])
    assert effects.lines[-1].get_ydata() == pytest.approx([np.e] * 3, rel=0.02)
    assert effects.patches[0].get_y() == pytest.approx(np.exp(-0.4))


def test_the_forest_draws_a_slope_per_sd_and_says_which_way_bias_points():
    fit = made_up_fit(FACTORIAL, "sdt", weights={"deep vs shallow": 0.5}, shifts=-0.3)
    people = participant_effects(fit)
    figure = effects_figure(fit.effects(interval=95), fit.structure, people=people, interval=95, rope=0.25)
    memory, bias = figure.axes
    means = dict(
        zip(
            [label.get_text() for label in memory.get_yticklabels()], memory.lines[1].get_xdata(), strict=True
        )
    )
    assert [means["depth: deep vs shallow"], means["per SD of age"]] == pytest.approx([0.5, -0.3], abs=0.01)
    assert memory.patches[0].get_x() == -0.25
    assert "higher: fewer “old” answers" in bias.get_xlabel()
    assert "95% HDI" in figure.legends[0].texts[0].get_text()
    own = fit.by_participant().query("quantity == 'depth_effect'")["mean"]
    np.testing.assert_allclose(people.query("parameter == 'memory' and term == 'depth'")["mean"], own)


def test_the_roc_has_the_pooled_rates_and_their_area():
    fit = made_up_fit(Design().rated(4), "uvsd")
    plain, scores = roc_figure(fit.roc()).axes
    old, new = fit.counts.answers.sum(axis=0) / fit.counts.n_trials.sum(axis=0)[:, None]
    np.testing.assert_allclose(plain.lines[1].get_xydata().T, [1 - new.cumsum()[:3], 1 - old.cumsum()[:3]])
    area = (np.outer(old, new) * (np.tri(4) - np.eye(4) / 2)).sum()
    assert plain.texts[0].get_text().startswith(f"{area:.2f}"[1:])
    assert scores.lines[1].get_zorder() > scores.patches[0].get_zorder()


def test_the_heat_map_shows_every_rate_in_the_order_of_the_design():
    counts = made_up_fit(Design.of(["z", "a"], ["ref", "b"], ["y", "x"])).counts
    ranked = (
        participant_rates(counts).reset_index().query("group == 'y'").sort_values("corrected", kind="stable")
    )
    np.testing.assert_allclose(
        rates_figure(counts).axes[0].collections[0].get_array(),
        (counts.n_old / counts.n_trials)[ranked.index].T,
    )


def test_two_distant_groups_predict_a_gap_where_one_population_has_its_peak():
    sample = Sample.of(made_up_fit(Design(), "sdt", n=60, trials=2000).task)
    table = histograms(sample, {"Two groups": Groups(0.5, 12)}, simulations=30)
    figure = subgroups_figure(table, sample.positions[table["along"][0]].mean)
    one, two = (ax.lines[0].get_ydata() for ax in figure.axes)
    assert sum(bar.get_height() for bar in figure.axes[0].patches) == 60
    assert one[4:6].sum() > two[4:6].sum() + 10


def test_each_curve_has_the_unit_and_the_rope_of_its_parameter():
    ages = pd.DataFrame({"age": range(12)}, [str(n) for n in range(1, 13)])
    fit = made_up_fit(Design.of(conditions=["a", "b"]).rated(4), "dpsd", covariates=ages)
    figure = curves_figure(fit.curves(rope=0.3), ages["age"], structure=fit.structure, label="Age", rope=0.3)
    assert [ax.get_ylabel() for ax in figure.axes[::2]] == ["Estimate (probits)"] * 2 + [
        "Estimate (z units)"
    ] * 2
    assert [patch.get_y() for ax in figure.axes for patch in ax.patches] == [-0.3] * 2


def test_a_stuck_chain_holds_only_the_highest_ranks():
    [(name, chains)] = slowest_draws(made_up_fit(Design()), n_families=1).items()
    _, ranks = trace_figure({name: chains + np.array([[0], [9]])}).axes
    assert (ranks.patches[1].get_data().values > 1).tolist() == [False] * 10 + [True] * 10
