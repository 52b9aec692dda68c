import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from oldnew.data.counts import Counts
from oldnew.data.design import Design, Factor, Slope, Tree
from oldnew.data.read import read
from oldnew.errors import InputError
from oldnew.results import classical

pytestmark = pytest.mark.filterwarnings("error")

PHASE, TASK = Factor("phase", ("z", "a", "m"), "shared"), Factor("task", ("ref", "b", "a"))
DRUG, SITE = Factor("drug", ("none", "low", "high"), "between"), Factor("site", ("x", "y"), "between")
MIXED = Design((PHASE, TASK, DRUG, SITE), (Slope("age"),))
TWO_CONDITIONS = Design.of(conditions=["word", "picture"])


def random_counts(design, n=12, studies=("",)):
    """Groups of unequal sizes, and cells of unequal variance. NumPy keeps this generator's stream frozen."""
    rng = np.random.RandomState(0)
    people = pd.DataFrame({"study": np.resize(studies, n), "name": [f"p{i}" for i in range(n)]})
    people = people.assign(**{factor.name: rng.choice(factor.levels, n) for factor in design.between})
    people = people.assign(**{slope.name: rng.randint(20, 70, n) for slope in design.slopes})
    cells = len(design.cells)
    chance = np.where(design.cells["status"] == "old", 0.6, 0.25) + rng.uniform(
        -1, 1, (n, cells)
    ) * rng.uniform(0, 0.2, cells)
    old = rng.binomial(40, chance)
    return Counts.of_cells(
        design, people.set_index(people["name"].rename("participant")), np.stack([40 - old, old], -1)
    )


def one_person(old, new, design=None):
    people = pd.DataFrame(
        {"study": [""], "name": "a", "n_ratings": len(old)}, pd.Index(["a"], name="participant")
    )
    return Counts.of_cells(design or Design(), people, [[old, new]])


def test_the_measures_are_those_of_snodgrass_and_corwin():
    # Corrected, the rates are 19.5 / 20 and 4.5 / 20, whose z scores are 1.960 and -0.755.
    [row] = classical.corrected_recognition(one_person([0, 19], [15, 4])).to_dict("records")
    expected = {"hit_rate": 1, "corrected": 15 / 19, "br": 0.9, "d_prime": 2.715, "c": -0.602}
    assert {name: row[name] for name in expected} == pytest.approx(expected, abs=5e-4)


def test_the_area_under_the_roc_is_mann_and_whitneys_share():
    old, new = [2, 3, 5, 20], [12, 9, 6, 3]
    u = stats.mannwhitneyu(np.repeat(range(4), old), np.repeat(range(4), new)).statistic
    table = classical.descriptives(one_person(old, new, Design().rated(4))).set_index("measure")
    assert table.loc[["auc", "hit_rate"], "mean"].tolist() == pytest.approx([u / 900, 25 / 30])


def test_a_tree_is_described_and_tested_by_its_categories():
    trees = Tree("old", ("hit", "unsure", "miss")), Tree("new", ("alarm", "rejection"))
    design = Design((Factor("race", ("a", "b")),), kind="categories", trees=trees)
    rng, people = np.random.default_rng(1), random_counts(Design()).participants
    answers = rng.multinomial(20, [[0.5, 0.2, 0.3]] * 2 + [[0.3, 0.7, 0]] * 2, (12, 4))
    counts = Counts.of_cells(design, people, answers)
    means = classical.descriptives(counts).set_index(["measure", "race"])["mean"]
    assert means["rejection", "b"] == pytest.approx(answers[:, 3, 1].mean() / 20)
    assert classical.cell_rates(counts).query("answer == 'miss' and race == 'b'")["rate"].tolist() == list(
        answers[:, 1, 2] / 20
    )
    truth = stats.ttest_rel(answers[:, 1, 1], answers[:, 0, 1])
    assert classical.paired_tests(counts, "unsure", factor="race")["t"].item() == pytest.approx(
        truth.statistic
    )
    with pytest.raises(InputError, match="Choose from: hit, unsure"):
        classical.anova(counts)


# F, df1, df2, epsilon and the corrected p from R's car::Anova(lm(scores ~ drug * site + age), type = 3), with age
# centred and contrasts that sum to zero.
FROM_R = {
    "drug": (0.593337, 2, 34, 1, 0.5581),
    "site": (1.33711, 1, 34, 1, 0.255606),
    "age": (3.67041, 1, 34, 1, 0.0638266),
    "drug:site": (0.0850498, 2, 34, 1, 0.918661),
    "phase": (0.23626, 2, 68, 0.92441, 0.773056),
    "phase:drug": (0.0687592, 4, 68, 0.92441, 0.988129),
    "phase:site": (2.09817, 2, 68, 0.92441, 0.134734),
    "phase:age": (0.388887, 2, 68, 0.92441, 0.663142),
    "phase:drug:site": (1.79141, 4, 68, 0.92441, 0.146405),
    "task": (0.388106, 2, 68, 0.793544, 0.632154),
    "task:drug": (0.806119, 4, 68, 0.793544, 0.502038),
    "task:site": (0.766986, 2, 68, 0.793544, 0.441584),
    "task:age": (1.0806, 2, 68, 0.793544, 0.333766),
    "task:drug:site": (0.235642, 4, 68, 0.793544, 0.880952),
    "phase:task": (0.453565, 4, 136, 0.857523, 0.740829),
    "phase:task:drug": (1.19131, 8, 136, 0.857523, 0.313555),
    "phase:task:site": (0.458518, 4, 136, 0.857523, 0.737279),
    "phase:task:age": (0.287545, 4, 136, 0.857523, 0.859198),
    "phase:task:drug:site": (1.01368, 8, 136, 0.857523, 0.424636),
}


def test_a_mixed_anova_of_unequal_groups_with_a_covariate_agrees_with_r():
    tests = classical.anova(random_counts(MIXED, 41)).set_index("term")
    assert len(tests) == 19
    np.testing.assert_allclose(
        tests.loc[list(FROM_R), ["F", "df1", "df2", "epsilon", "p_corrected"]],
        list(FROM_R.values()),
        rtol=1e-4,
    )


def test_the_effect_sizes_agree_with_pingouin(recwarn):
    import pingouin

    counts = random_counts(Design((PHASE, SITE)), 17)
    scores = classical.corrected_recognition(counts)
    truth = pingouin.mixed_anova(scores, "d_prime", within="phase", subject="participant", between="group")
    # Its sums of squares for phase weight the groups by their sizes.
    found = classical.anova(counts, "d_prime").set_index("term").loc[["site", "phase:site"]]
    np.testing.assert_allclose(
        found[["F", "p", "partial_eta_squared"]], truth.loc[[0, 2], ["F", "p_unc", "np2"]]
    )


def test_each_condition_is_corrected_by_its_own_new_items():
    counts = random_counts(TWO_CONDITIONS)
    old_reference, old_other, new_reference, new_other = (counts.n_old / 40).T
    truth = stats.ttest_rel(old_other - new_other, old_reference - new_reference)
    test = classical.paired_tests(counts, confidence=0.8).iloc[0]
    assert test[["t", "p", "lower", "upper"]].tolist() == pytest.approx(
        [*truth, *truth.confidence_interval(0.8)]
    )
    assert classical.anova(counts)["F"].item() == pytest.approx(test["t"] ** 2)


def test_cells_that_share_new_items_are_corrected_by_them_and_have_one_bias():
    counts = random_counts(Design.of(["z", "a"], ["ref", "b", "a"], shared_new=True))
    corrected = classical.corrected_recognition(counts)["corrected"].to_numpy().reshape(12, 6)
    np.testing.assert_allclose(corrected, (counts.n_old[:, :6] - counts.n_old[:, 6:]) / 40)
    assert classical.anova(counts, "c").empty
    assert classical.anova(random_counts(Design((PHASE, TASK))), "br")["term"].tolist() == ["task"]


def test_groups_are_compared_with_the_reference_by_welchs_test():
    counts = random_counts(Design((DRUG,)), n=30)
    scores = pd.Series(counts.n_old @ [1, -1] / 40).groupby(counts.group.to_numpy())
    high, none = scores.get_group("high"), scores.get_group("none")
    truth = stats.ttest_ind(high, none, equal_var=False)
    test = classical.group_tests(counts).set_index("contrast").loc["high vs none"]
    size = (high.mean() - none.mean()) / np.sqrt((high.var() + none.var()) / 2)
    assert test[["t", "p", "df", "d"]].tolist() == pytest.approx([*truth, truth.df, size])


def test_a_slope_of_the_person_is_a_regression():
    counts = random_counts(Design(slopes=(Slope("age"),)), n=30)
    truth = stats.linregress(counts.participants["age"], counts.n_old @ [1, -1] / 40)
    test = classical.slope_tests(counts).iloc[0]
    assert test[["difference", "p", "r"]].tolist() == pytest.approx([truth.slope, truth.pvalue, truth.rvalue])


@pytest.mark.parametrize("new_items_have_it", [True, False])
def test_a_slope_of_the_trials_is_fitted_for_each_person(new_items_have_it):
    rng = np.random.default_rng(2)
    trials = pd.DataFrame(
        {"participant": np.repeat(list("abcdef"), 60), "status": np.tile(["old", "new"], 180)}
    )
    trials["lag"] = np.where(new_items_have_it | (trials["status"] == "old"), rng.normal(5, 2, 360), np.nan)
    said = pd.Series(rng.random(360) < np.where(trials["status"] == "old", 0.8, 0.2))
    counts = read(trials.assign(response=np.where(said, "old", "new")), slopes=["lag"]).counts
    slopes = (
        trials.dropna()
        .groupby(["participant", "status"])["lag"]
        .agg(lambda lag: np.polyfit(lag, said[lag.index], 1)[0])
    )
    truth = stats.ttest_1samp(slopes.unstack().reindex(columns=["old", "new"], fill_value=0) @ [1, -1], 0)
    assert classical.slope_tests(counts)[["t", "p"]].iloc[0].tolist() == pytest.approx([*truth])
    assert classical.slope_tests(counts, "d_prime").empty


def test_studies_are_tested_apart_or_together_with_their_own_means():
    counts = random_counts(TWO_CONDITIONS, 12, studies=("1", "2"))
    effects = (counts.n_old @ [-1, 1, 1, -1]).reshape(6, 2)
    np.testing.assert_allclose(classical.anova(counts)["F"], stats.ttest_1samp(effects, 0).statistic ** 2)
    pooled = classical.anova(counts, by_study=False)
    assert pooled[["F", "df2"]].iloc[0].tolist() == pytest.approx(
        [12 * effects.mean() ** 2 / effects.var(axis=0, ddof=1).mean(), 10]
    )


def test_a_group_that_is_a_whole_study_gets_no_test():
    counts = random_counts(Design((SITE,)), 20)
    counts.participants["study"] = counts.participants["site"]
    assert classical.anova(counts).empty
    assert classical.anova(counts, by_study=False).empty


def test_an_empty_cell_drops_a_participant_only_from_the_tests_that_need_it():
    counts = random_counts(Design((PHASE, TASK)))
    counts.n[3] = 0
    assert set(classical.anova(counts)["n"]) == {11}
    assert classical.paired_tests(counts, factor="task")["n"].tolist() == [11, 12, 12, 12, 12, 12]


def test_data_without_variation_or_with_two_participants_give_no_test():
    counts = random_counts(MIXED, 41)
    perfect = replace(
        counts, n=40 * np.eye(2, dtype=int)[np.tile(MIXED.cells["status"] == "old", 41).astype(int)]
    )
    for data in (perfect, counts.select([0, 1])):
        assert all(
            test(data).empty for test in (classical.anova, classical.group_tests, classical.slope_tests)
        )
        assert classical.paired_tests(data, factor="task").empty


def test_missed_answers_can_be_scored_as_errors():
    trials = {
        "participant": "a",
        "status": ["old"] * 3 + ["new"] * 3,
        "response": ["old", "old", None, "new", "new", None],
    }
    counts = classical.with_missed_as_errors(read(pd.DataFrame(trials)))
    assert (counts.n_old.tolist(), counts.n_trials.tolist()) == ([[2, 1]], [[3, 3]])


def test_the_tests_load_no_slow_library():
    slow = "{'pingouin', 'statsmodels', 'scipy.stats', 'arviz'}"
    subprocess.run(
        [
            sys.executable,
            "-c",
            f"import sys, oldnew.results.classical; sys.exit(bool({slow} & set(sys.modules)))",
        ],
        check=True,
    )


def test_the_original_reports_statistics_are_reproduced(shared_data):
    description = Path(__file__).parents[2] / "analysis" / "paper" / "data" / "kalbe-schwabe.toml"
    counts = classical.with_missed_as_errors(read(shared_data / "kalbe-schwabe", description=description))
    reported_f = [17.1, 3.92, 1.65, 26.8, 17.0, 6.66, 35.72, 17.8, 22.12, 18.19, 17.61, 10.19]
    reported_t = [0.36, 2.31, 1.82, 1.28, 4.89, 3.32, 0.17, 6.60, 1.90, 1.37, 5.75, 1.71]
    np.testing.assert_allclose(classical.anova(counts)["F"], reported_f, rtol=0.004)
    np.testing.assert_allclose(classical.paired_tests(counts)["t"], reported_t, atol=0.01)
    np.testing.assert_allclose(
        classical.mean_rates(counts)["false_alarm_rate"], [0.244, 0.252, 0.231, 0.262], atol=5e-4
    )
