import numpy as np
import pandas as pd
import pytest

from oldnew.data.counts import Counts
from oldnew.data.design import Design
from oldnew.data.plan import plan_counts
from oldnew.errors import InputError
from oldnew.figures.predictive import predictive_figure, prior_figure
from oldnew.inference.prediction import Predicted
from oldnew.results.predictive import coupling_check, overall_rates, posterior_checks, predictive_check
from tests.experiments import KINDS, task_of
from tests.unsampled import rough_fit

PLAN = plan_counts(Design.of(("early", "late"), ("a", "b")), (40, 60), trials=20)


def answers(n_old, n_trials=PLAN.n_trials):
    return np.stack([n_trials - n_old, n_old], axis=-1)


def coin_flips(chance, seed=0):
    n_old = np.random.default_rng(seed).binomial(PLAN.n_trials, chance)
    return Counts.of_cells(PLAN.design, PLAN.participants, answers(n_old))


def fair(samples, n_trials=PLAN.n_trials):
    n_old = np.random.default_rng(1).binomial(n_trials, 0.5, (samples, *n_trials.shape))
    return Predicted(answers(n_old, n_trials), None)


FAIR = fair(2000)


@pytest.mark.parametrize(("interval", "z"), [(0.89, 1.598), (0.5, 0.674)])
def test_intervals_are_those_of_a_binomial_mean(interval, z):
    cell = predictive_check(coin_flips(0.5), FAIR, interval=interval).query("not pooled").iloc[0]
    half_width = z * np.sqrt(0.25 / (20 * 100))
    assert [cell["lower"], cell["upper"]] == pytest.approx([0.5 - half_width, 0.5 + half_width], abs=0.002)


def test_spread_and_coupling_catch_what_means_cannot():
    counts = coin_flips(np.tile([[0.3], [0.7]], (50, 1)))
    assert predictive_check(counts, FAIR)["observed"].to_numpy() == pytest.approx(0.5, abs=0.03)
    spread = predictive_check(counts, FAIR, statistic="sd")
    assert spread["outside"].all() and (spread["p"] == 0).all()
    assert spread.query("not pooled and status == 'old'")["mean"].to_numpy() == pytest.approx(
        0.112, abs=0.002
    )
    coupling = coupling_check(counts, FAIR)
    hits, false_alarms = counts.n_old[:, :4].sum(axis=1), counts.n_old[:, 4:].sum(axis=1)
    assert coupling["observed"] == pytest.approx(np.corrcoef(hits, false_alarms)[0, 1])
    assert coupling["outside"] and coupling["mean"] == pytest.approx(0, abs=0.01)


def test_labels_are_matched_by_participant_not_by_position():
    counts = coin_flips(np.repeat([[0.1], [0.9]], [40, 60], axis=0))
    labels = counts.participants["study"].map({"1": "low", "2": "high"}).iloc[::-1]
    for by, names in ((labels, ["low", "high"]), ("study", ["study 1", "study 2"])):
        hits = predictive_check(counts, FAIR, by=by).query("pooled and status == 'old'").set_index("label")
        assert hits["observed"][["", *names]].to_numpy() == pytest.approx([0.58, 0.1, 0.9], abs=0.02)


@pytest.mark.parametrize("by", ["phase", pd.Series({"nobody": "x"})])
def test_unknown_labels_are_refused(by):
    with pytest.raises(InputError):
        predictive_check(PLAN, FAIR, by=by)


@pytest.mark.filterwarnings("error")
def test_empty_cells_and_lone_participants_are_left_out():
    n_trials = PLAN.n_trials.copy()
    n_trials[:40, 0] = 0
    counts = Counts.of_cells(PLAN.design, PLAN.participants, answers(n_trials // 2, n_trials))
    labels = pd.Series(["alone", *["$rest$"] * 99], counts.participants.index)
    means = predictive_check(counts, fair(50, n_trials), by=labels)
    spreads = predictive_check(counts, fair(50, n_trials), by=labels, statistic="sd")
    assert (means["observed"] == 0.5).all()
    assert means.groupby("label").size().to_dict() == {"": 8, "$rest$": 8, "alone": 7}
    assert "alone" not in set(spreads["label"])
    predictive_figure(pd.concat([means, spreads])).draw_without_rendering()


def test_the_prior_figure_marks_the_observed_rates():
    rates = overall_rates(coin_flips([0.8] * 4 + [0.2] * 2), fair(50))
    simulated, observed = prior_figure(rates).axes[0].lines[:2]
    assert len(simulated.get_xdata()) == 50
    assert observed.get_xydata()[0] == pytest.approx([0.2, 0.8], abs=0.02)


def test_the_true_model_passes_most_checks(small_fit):
    checks = posterior_checks(small_fit, by="study")
    assert len(checks) == 2 * 3 * 10
    assert checks["outside"].mean() < 0.25


def test_ratings_are_cut_in_the_middle_of_each_persons_scale():
    table = KINDS["two scales"][0].query("status == 'old'")
    hits = (table["rating"] > table["n_ratings"] / 2).groupby(table["participant"]).mean()
    checks = posterior_checks(rough_fit(task_of("two scales"))).query("pooled and status == 'old'")
    assert checks["observed"].tolist() == pytest.approx([hits.mean(), hits.std()])


def test_a_tree_is_checked_category_by_category():
    checks = posterior_checks(rough_fit(task_of("a tree"))).query("statistic == 'mean'").set_index("answer")
    shares = KINDS["a tree"][0]["response"].value_counts(normalize=True) * 3
    assert checks["observed"].to_dict() == pytest.approx(shares.to_dict())
    assert checks["mean"].to_dict() == pytest.approx(shares.to_dict(), abs=0.07)
