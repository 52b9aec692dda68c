import pytest

from paper.data.ratings import on_four_levels
from paper.data.simulated import simulate_encoding, simulate_experiment
from paper.data.source import confident_counts


@pytest.fixture(scope="module")
def experiment():
    return simulate_experiment(1)


def test_ratings_answers_and_codes_agree(experiment):
    assert experiment.ratings.design.scales == (4, 8)
    ratings = on_four_levels(experiment.ratings.added_up())
    assert (ratings.n_old == experiment.counts.n_old).all()
    assert (ratings.answers[..., -1] == confident_counts(experiment).n_old).all()


def test_each_old_picture_was_seen_once_and_shocked_as_in_the_expectancy_trials(experiment):
    seen = simulate_encoding(experiment, 1)
    joined = experiment.trials.merge(seen, on=["participant", "item", "phase"], validate="1:1")
    assert len(joined) == len(seen) == 285 * 180
    assert seen["position"].tolist() == list(range(1, 61)) * 285 * 3
    learning = joined.query("phase == 'conditioning'").merge(
        experiment.expectancy,
        left_on=["participant", "position", "condition", "shocked"],
        right_on=["participant", "trial", "condition", experiment.expectancy["outcome"] == 1],
    )
    assert len(learning) == len(experiment.expectancy)
