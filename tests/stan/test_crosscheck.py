"""The parts of the cross-check that need no CmdStan. `make crosscheck` runs the rest."""

import numpy as np
import pandas as pd
import pytest

from oldnew.errors import OldnewError
from stan.cases import learning_data
from stan.densities import discrepancy, log_jacobian
from stan.posteriors import differences, largest_allowed
from stan.programs import compiled


def test_without_cmdstan_the_message_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setenv("CMDSTAN", str(tmp_path))
    with pytest.raises(OldnewError, match=r"(?s)found none.*conda-forge.*CMDSTAN"):
        compiled("two_high_threshold")


def test_the_jacobian_of_polar_coordinates_is_the_radius():
    def cartesian(polar):
        return polar[0] * np.array([np.cos(polar[1]), np.sin(polar[1])])

    assert log_jacobian(cartesian, np.array([2.5, 1.0])) == pytest.approx(np.log(2.5), abs=1e-7)


@pytest.mark.parametrize(
    ("stan", "expected"),
    [([4, 4, 4], 0), ([4, 4.5, 4], 0.5), ([4, np.nan, 4], np.inf), ([-np.inf] * 3, np.inf)],
)
def test_only_a_constant_gap_between_densities_is_no_discrepancy(stan, expected):
    assert discrepancy(pd.DataFrame({"pymc": [1, 2, 3], "jacobian": [7, 8, 9], "stan": stan})) == expected


@pytest.mark.parametrize(
    ("shift", "scale", "caught"), [(0, 1, []), (0.15, 1, ["mean"]), (0, 1.15, ["variance"])]
)
def test_posteriors_that_differ_a_little_are_told_apart(shift, scale, caught):
    first, second = np.random.default_rng(1).normal(size=(2, 4, 1000, 1))
    table = differences({"mean": first}, {"mean": shift + scale * second})
    assert table.loc[table["z"].abs() > largest_allowed(150), "statistic"].tolist() == caught


def test_stan_finds_each_scored_answer_at_its_trial():
    trials = pd.DataFrame(
        {
            "participant": "a",
            "trial": [1, 2, 3, 4],
            "condition": ["y", "x", "x", "y"],
            "outcome": [1, 0, 0, 0],
            "expected": [0, 1, np.nan, 1],
        }
    )
    data = learning_data(trials, ["a"], "omit")
    assert data["shock"].tolist() == [[0, 0], [1, 0]]
    assert dict(zip(data["trial"], data["expected"], strict=True)) == {1: 1, 2: 0, 4: 1}
