from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.anova import AnovaRM

from oldnew.data.counts import Counts
from oldnew.data.design import Design
from oldnew.data.read import read
from oldnew.figures.classical import rates_figure
from paper.data.source import read_paper_data
from oldnew.results import classical

pytestmark = pytest.mark.filterwarnings("error")

FORMULA = r"$\oops{$"
DESIGNS = {
    "one cell": Design(),
    "one phase": Design(conditions=("word", FORMULA)),
    "one condition": Design(phases=("z", "a", "m")),
    "shared new items": Design(("z", "a"), ("ref", "b", "a"), shared_new=True),
    "three by three": Design(("z", "a", "m"), ("ref", "b", "a")),
}


def random_counts(design, n=12, groups=()):
    names = [f"p{i}" for i in range(n)]
    participants = pd.DataFrame(
        {"study": "", "name": names, "group": np.resize(groups or [""], n)},
        pd.Index(names, name="participant"),
    )
    n_trials = np.full((n, design.n_cells), 40)
    n_old = np.random.default_rng(0).binomial(n_trials, np.where(design.cells["status"] == "old", 0.7, 0.2))
    return Counts(design, participants, n_old, n_trials, np.full(n_trials.shape, ""), groups)


@pytest.mark.parametrize("name", list(DESIGNS)[1:])
def test_the_anova_agrees_with_statsmodels(name):
    counts = random_counts(DESIGNS[name])
    scores = classical.corrected_recognition(counts)
    factors = [factor for factor in ("phase", "condition") if scores[factor].nunique() > 1]
    truth = AnovaRM(scores, "corrected", "participant", factors).fit().anova_table
    np.testing.assert_allclose(classical.anova(counts)[["F", "df1", "df2", "p"]].astype(float), truth)


def test_each_condition_is_corrected_by_its_own_new_items():
    counts = random_counts(DESIGNS["one phase"])
    old_reference, old_other, new_reference, new_other = (counts.n_old / 40).T
    truth = stats.ttest_rel(old_other - new_other, old_reference - new_reference)
    test = classical.paired_tests(counts).iloc[0]
    assert test[["t", "p", "lower", "upper"]].tolist() == pytest.approx(
        [*truth, *truth.confidence_interval()]
    )
    assert classical.anova(counts)["F"].item() == pytest.approx(test["t"] ** 2)


def test_shared_new_items_correct_every_condition():
    counts = random_counts(DESIGNS["shared new items"])
    corrected = classical.corrected_recognition(counts)["corrected"].to_numpy().reshape(12, 6)
    np.testing.assert_allclose(corrected, (counts.n_old[:, :6] - counts.n_old[:, 6:]) / 40)


def test_groups_are_compared_with_the_reference_by_welchs_test():
    counts = random_counts(DESIGNS["one phase"], n=13, groups=("placebo", "drug"))
    effect = counts.n_old @ [-1, 1, 1, -1] / 40
    truth = stats.ttest_ind(effect[1::2], effect[::2], equal_var=False)
    test = classical.group_tests(counts).set_index("measure").loc["condition effect"]
    assert test[["t", "p", "df"]].tolist() == pytest.approx([*truth, truth.df])
    assert classical.group_tests(random_counts(Design())).empty


def test_an_empty_cell_drops_a_participant_only_from_the_tests_that_need_it():
    counts = random_counts(DESIGNS["three by three"])
    counts.n_old[0, 3] = counts.n_trials[0, 3] = 0
    assert set(classical.anova(counts)["n"]) == {11}
    assert classical.paired_tests(counts)["n"].tolist() == [11, 12, 12, 12, 12, 12]


@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_data_without_variation_or_with_two_participants_give_no_test(design):
    counts = random_counts(design, groups=("a", "b"))
    perfect = replace(counts, n_old=counts.n_trials * (design.cells["status"] == "old").to_numpy())
    for data in (perfect, counts.select([0, 1])):
        assert all(
            test(data).empty for test in (classical.anova, classical.paired_tests, classical.group_tests)
        )


def test_missed_answers_can_be_scored_as_errors():
    trials = {
        "participant": "a",
        "status": ["old"] * 3 + ["new"] * 3,
        "response": ["old", "old", None, "new", "new", None],
    }
    counts = classical.with_missed_as_errors(read(pd.DataFrame(trials)))
    assert (counts.n_old.tolist(), counts.n_trials.tolist()) == ([[2, 1]], [[3, 3]])


@pytest.mark.parametrize("name", ["one cell", "one phase", "shared new items"])
def test_the_heat_map_shows_every_rate_in_the_order_of_the_design(name):
    counts = random_counts(DESIGNS[name], groups=(FORMULA, "_b"))
    rates = classical.participant_rates(counts)
    figure = rates_figure(classical.cell_rates(counts), rates)
    figure.draw_without_rendering()
    order = rates.index.get_indexer(rates[::2].sort_values("corrected", kind="stable").index)
    np.testing.assert_allclose(figure.axes[0].collections[0].get_array(), counts.n_old[order].T / 40)


def test_the_original_reports_statistics_are_reproduced(shared_data):
    counts = classical.with_missed_as_errors(read_paper_data(shared_data / "kalbe-schwabe"))
    reported_f = [17.1, 3.92, 1.65, 26.8, 17.0, 6.66, 35.72, 17.8, 22.12, 18.19, 17.61, 10.19]
    reported_t = [0.36, 2.31, 1.82, 1.28, 4.89, 3.32, 0.17, 6.60, 1.90, 1.37, 5.75, 1.71]
    np.testing.assert_allclose(classical.anova(counts)["F"], reported_f, rtol=0.004)
    np.testing.assert_allclose(classical.paired_tests(counts)["t"], reported_t, atol=0.01)
    np.testing.assert_allclose(
        classical.mean_rates(counts)["false_alarm_rate"], [0.244, 0.252, 0.231, 0.262], atol=5e-4
    )
