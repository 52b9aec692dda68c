import numpy as np
import pandas as pd
from scipy import stats

from oldnew.models.learning import learning_schedule, simulate_expectancy
from oldnew.results.learning import five_numbers, predictive_check, trajectories

RATES = pd.Series(0.2, index=[f"p{i}" for i in range(200)])
ANSWERS = simulate_expectancy(
    learning_schedule(RATES.index, {"safe": 0, "threat": 2 / 3}, n_trials=30), RATES
)


def test_a_safe_condition_has_its_closed_form_and_binomial_limits():
    safe = trajectories(ANSWERS, RATES).query("condition == 'safe'")
    chance = 0.5 * 0.8 ** np.arange(30)
    np.testing.assert_allclose(safe["predicted"], chance)
    np.testing.assert_allclose(
        safe[["lower", "upper"]].T, stats.binom.ppf([[0.055], [0.945]], 200, chance) / 200
    )


def test_the_check_passes_the_true_rates_and_catches_wrong_ones():
    check = predictive_check(ANSWERS, RATES)
    assert check[["first", "last"]].to_numpy().tolist() == [[1, 10], [11, 20], [21, 30]] * 2
    assert check["gap"].abs().max() < 0.03
    too_fast = predictive_check(ANSWERS, RATES * 3).iloc[0]
    assert too_fast["observed"] > too_fast["upper"] + 0.05


def test_missed_answers_count_only_when_scored_as_wrong():
    silent = ANSWERS.assign(expected=ANSWERS["expected"].mask(ANSWERS["participant"] == "p0"))
    assert set(predictive_check(silent, RATES)["n"]) == {1990}
    assert set(predictive_check(silent, RATES, missed="wrong")["n"]) == {2000}


def test_five_numbers_match_values_to_groups_by_participant():
    values = pd.Series({"a": 1, "b": 10, "c": 3, "d": 30, "e": np.nan})
    groups = pd.Series({"e": "low", "d": "high", "c": "low", "b": "high", "a": "low"})
    assert five_numbers(values, groups, order=("low", "high"))["max"].tolist() == [3, 30]
    assert five_numbers(values, groups).loc["low"].tolist() == [2, 1, 1.5, 2, 2.5, 3]


def test_five_numbers_leave_out_a_group_that_did_not_learn():
    groups = pd.Series({"a": "shocked", "b": "control"})
    assert five_numbers(pd.Series({"a": 0.2}), groups, order=("control", "shocked"))["n"].to_dict() == {
        "shocked": 1
    }
