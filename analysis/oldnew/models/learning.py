"""The Rescorla-Wagner model of expectancy answers: one value a condition, one learning rate a participant.

An expectancy table has a row for each learning trial, with the columns participant, trial, condition,
outcome (0 or 1) and expected (0, 1, or missing where the answer was missed).
"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oldnew.errors import InputError

if TYPE_CHECKING:
    import pymc as pm

Missed = Literal["omit", "wrong"]

INITIAL_VALUE = 0.5


def scored_answers(expectancy: pd.DataFrame, *, missed: Missed = "omit") -> pd.DataFrame:
    """The trials in time order, each with its `position` (from 1) among those of its condition.

    A missed answer stays missing under "omit". Under "wrong" it becomes the opposite of the outcome.
    """
    if missed not in get_args(Missed):
        raise InputError(f"Missed expectancy answers cannot be scored as {missed!r}. Use 'omit' or 'wrong'.")
    trials = _in_order(expectancy)
    if "expected" not in trials or not trials["expected"].dropna().isin([0, 1]).all():
        raise InputError("Expectancy trials need a column 'expected' that holds 0, 1 or nothing.")
    expected = trials["expected"].astype(float)
    return trials.assign(expected=expected.fillna(1 - trials["outcome"]) if missed == "wrong" else expected)


def expectations(expectancy: pd.DataFrame, rates: pd.Series) -> pd.Series:
    """The value that each participant holds before each trial; missing for someone without a rate.

    Examples
    --------
    >>> trials = pd.DataFrame({"participant": "a", "trial": [1, 2, 3], "condition": "CS+", "outcome": 1})
    >>> expectations(trials, pd.Series({"a": 0.5})).tolist()
    [0.5, 0.75, 0.875]
    """
    if not rates.dropna().between(0, 1).all():
        raise InputError("Learning rates must lie between 0 and 1.")
    trials = _in_order(expectancy)
    rate = rates.reindex(trials["participant"]).to_numpy(float)
    value = _values(rate, trials["outcome"].to_numpy(), trials["position"].to_numpy(), INITIAL_VALUE)
    in_given_order = np.where(np.isnan(rate), np.nan, value)[np.argsort(trials.index)]
    return pd.Series(in_given_order, index=expectancy.index, name="value")


def learning_model(expectancy: pd.DataFrame, *, missed: Missed = "omit") -> "pm.Model":
    """The centred hierarchical model, over the participants who have at least one scored answer."""
    import pymc as pm

    trials = scored_answers(expectancy, missed=missed)
    trials = trials[trials.groupby("participant", observed=True)["expected"].transform("count") > 0]
    if trials.empty:
        raise InputError("Every expectancy answer is missing. Check which values count as an answer.")
    who, participants = pd.factorize(trials["participant"])
    outcome, position, expected = (trials[name].to_numpy() for name in ("outcome", "position", "expected"))
    answered = np.flatnonzero(~np.isnan(expected))

    with pm.Model(coords={"participant": list(participants)}) as model:
        mean = pm.Normal("mean", 0, 2)
        sd = pm.Gamma("sd", 5, 10)
        logit_rate = pm.Normal("logit_rate", mean, sd, shape=len(participants), dims="participant")
        rate = pm.math.sigmoid(logit_rate)[who]
        # Each answer's probability has its own recursion, because 1 - value rounds to 0 for a fast learner.
        log_yes, log_no = (
            pm.math.log(pm.math.maximum(_values(rate, events, position, start), 1e-100))
            for events, start in [(outcome, INITIAL_VALUE), (1 - outcome, 1 - INITIAL_VALUE)]
        )
        pm.Bernoulli("expected", logit_p=(log_yes - log_no)[answered], observed=expected[answered])
    return model


def learning_schedule(
    participants: Sequence[str], reinforcement: Mapping[str, float], *, n_trials: int, seed: int = 0
) -> pd.DataFrame:
    """Shuffled trials, `n_trials` a condition, of which the share given in `reinforcement` has an outcome.

    Examples
    --------
    >>> int(learning_schedule(["a"], {"CS-": 0, "CS+": 2 / 3}, n_trials=30)["outcome"].sum())
    20
    """
    session = pd.DataFrame(
        [
            (condition, int(trial < round(share * n_trials)))
            for condition, share in reinforcement.items()
            for trial in range(n_trials)
        ],
        columns=["condition", "outcome"],
    )
    order = np.tile(np.arange(len(session)), (len(participants), 1))
    shuffled = session.iloc[np.random.default_rng(seed).permuted(order, axis=1).ravel()]
    slots = pd.DataFrame(
        {"participant": np.repeat(list(participants), len(session)), "trial": order.ravel() + 1}
    )
    return slots.join(shuffled.reset_index(drop=True))


def simulate_expectancy(schedule: pd.DataFrame, rates: pd.Series, *, seed: int = 0) -> pd.DataFrame:
    """The schedule with the answers, `expected`, of participants who learn at the given rates.

    Examples
    --------
    >>> schedule = learning_schedule(["a", "b"], {"CS-": 0, "CS+": 2 / 3}, n_trials=30)
    >>> simulate_expectancy(schedule, pd.Series({"a": 0.1, "b": 0.3})).columns.tolist()
    ['participant', 'trial', 'condition', 'outcome', 'expected']
    """
    value = expectations(schedule, rates)
    answers = np.random.default_rng(seed).random(len(value)) < value
    return schedule.assign(expected=answers.astype(float).where(value.notna()))


def _in_order(expectancy: pd.DataFrame) -> pd.DataFrame:
    """Each participant's trials of one condition as one run of rows, indexed by the given row numbers."""
    columns = ["participant", "trial", "condition", "outcome"]
    for column in columns:
        if column not in expectancy or expectancy[column].isna().any():
            raise InputError(f"Expectancy trials need a column {column!r} with a value in every row.")
    if not expectancy["outcome"].isin([0, 1]).all():
        raise InputError("The column 'outcome' of the expectancy trials must hold only 0 and 1.")
    if expectancy.duplicated(columns[:3]).any():
        raise InputError(
            "A participant has an expectancy trial twice. Number each one's trials in time order."
        )
    trials = expectancy.reset_index(drop=True).astype({"outcome": float})
    trials = trials.sort_values(["participant", "condition", "trial"])
    return trials.assign(position=trials.groupby(["participant", "condition"], observed=True).cumcount() + 1)


def _values(rate: Any, outcome: NDArray[np.float64], position: NDArray[np.int64], start: float) -> Any:
    """Solve v[t] = (1 - rate) v[t-1] + rate outcome[t-1] in each run of rows, for arrays or tensors.

    Each pass doubles the number of earlier trials summed, so thirty trials take five passes and no scan.
    """
    value = rate * ((position > 1) * np.roll(outcome, 1)) + (position == 1) * start
    rows = np.arange(len(position))
    for lag in 2 ** np.arange(int(position.max(initial=1) - 1).bit_length()):
        within_run = position > lag
        value = value + (1 - rate) ** int(lag) * within_run * value[rows - lag * within_run]
    return value
