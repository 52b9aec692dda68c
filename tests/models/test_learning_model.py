import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oldnew.errors import InputError
from oldnew.models.learning import expectations, learning_schedule, scored_answers, simulate_expectancy

TRIALS = pd.DataFrame(
    {
        "participant": "a",
        "trial": [1, 2, 3],
        "condition": "x",
        "outcome": [1, 0, 1],
        "expected": [None, None, 1],
    }
)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(
    st.lists(
        st.tuples(st.sampled_from("ab"), st.sampled_from("xyz"), st.integers(0, 1)), min_size=1, max_size=60
    ),
    st.floats(0, 1),
    st.floats(0, 1),
)
def test_values_follow_the_update_rule_in_any_row_order(rows, rate_a, rate_b):
    rates, held, truth = {"a": rate_a, "b": rate_b}, {}, []
    for who, condition, outcome in rows:
        value = held.get((who, condition), 0.5)
        truth.append(value)
        held[who, condition] = value + rates[who] * (outcome - value)
    trials = pd.DataFrame(rows, columns=["participant", "condition", "outcome"]).assign(
        trial=range(len(rows))
    )
    values = expectations(trials.sample(frac=1, random_state=0), pd.Series(rates))
    np.testing.assert_allclose(values.sort_index(), truth, atol=1e-12)


def test_a_long_run_without_outcomes_decays_geometrically():
    trials = learning_schedule(["a"], {"x": 0}, n_trials=1500)
    np.testing.assert_allclose(expectations(trials, pd.Series({"a": 0.3})), 0.5 * 0.7 ** np.arange(1500))


def test_missed_answers_are_left_out_or_scored_as_wrong():
    assert scored_answers(TRIALS)["expected"].isna().tolist() == [True, True, False]
    assert scored_answers(TRIALS, missed="wrong")["expected"].tolist() == [0, 1, 1]


def test_someone_without_a_rate_gives_no_answers_and_spoils_no_others():
    schedule = learning_schedule(["a", "b", "c"], {"x": 0.5}, n_trials=6)
    answers = simulate_expectancy(schedule, pd.Series({"a": 0.2, "c": 0.2}))
    assert answers.groupby("participant")["expected"].count().tolist() == [6, 0, 6]


@pytest.mark.parametrize(
    ("trials", "cause"),
    [
        (TRIALS.drop(columns="outcome"), "outcome"),
        (TRIALS.assign(outcome=2), "only 0 and 1"),
        (TRIALS.assign(expected=2), "expected"),
        (TRIALS.assign(trial=1), "twice"),
    ],
)
def test_a_bad_table_is_refused(trials, cause):
    with pytest.raises(InputError, match=cause):
        scored_answers(trials)


def test_an_unknown_rule_and_an_impossible_rate_are_refused():
    with pytest.raises(InputError, match="'omit' or 'wrong'"):
        scored_answers(TRIALS, missed="drop")
    with pytest.raises(InputError, match="between 0 and 1"):
        expectations(TRIALS, pd.Series({"a": 1.5}))
