import numpy as np
import pandas as pd
import pytest

from paper.analyses.time_and_shock import (
    counts_by_time,
    mean_over_participants,
    own_advantages,
    own_slopes,
    with_encoding,
)
from paper.data.simulated import simulate_encoding, simulate_experiment


@pytest.fixture(scope="module")
def experiment():
    return simulate_experiment(1)


@pytest.fixture(scope="module")
def encoding(experiment):
    return simulate_encoding(experiment, 1)


def test_the_slopes_leave_each_cell_its_answers_and_its_mean(experiment, encoding):
    trials = with_encoding(experiment.trials, encoding)
    assert (counts_by_time(trials, experiment.counts).answers == experiment.counts.answers).all()
    old = trials.query("status == 'old'")
    assert old.groupby(["phase", "condition"])["shock"].mean().abs().max() < 1e-9
    assert old.groupby("time")["position"].agg(["min", "max"]).iloc[[0, -1]].to_numpy().tolist() == [
        [1, 12],
        [49, 60],
    ]


def test_someone_whose_test_disagrees_with_what_they_saw_is_left_out(experiment, encoding):
    trials = with_encoding(experiment.trials, encoding.drop(index=0))
    left = counts_by_time(trials, experiment.counts).participants.index
    assert experiment.counts.participants.index.difference(left).tolist() == [encoding["participant"][0]]


def test_a_planted_trend_is_found_in_its_phase_alone(experiment, encoding):
    trials = with_encoding(experiment.trials, encoding)
    planted = (trials["phase"] == "post-conditioning") & (trials["condition"] == "CS+")
    said_old = np.random.default_rng(1).random(len(trials)) < 0.5 - 0.4 * trials["time"].where(planted, 0)
    trials["response"] = pd.Series(said_old, trials.index).map({True: "old", False: "new"})
    trends = mean_over_participants(own_slopes(own_advantages(trials)))
    expected = {"pre-conditioning": 0, "conditioning": 0, "post-conditioning": -0.4}
    assert trends["mean"].to_dict() == pytest.approx(expected, abs=0.08)
