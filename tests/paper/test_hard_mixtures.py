"""Clear groups on which a first run leaves one chain stalled (0) or in a lower mode (9)."""

import pytest
from oldnew.results.populations import FULL, candidate_task, candidates

from oldnew.inference.fitting import fit_task
from oldnew.models.estimates import paper_parameters
from paper.studies.error_rates import CLEAR_SEPARATION, simulate_case


@pytest.mark.parametrize("number", [0, 9])
def test_the_groups_are_found(number):
    counts, seed = simulate_case("clear groups, correlated within", 1, number)
    means = (
        fit_task(candidate_task(candidates()[FULL], counts, seed)).posterior["mean"].mean(("chain", "draw"))
    )
    first, second = paper_parameters("mixture")["mean"][:, 1]
    assert abs(means[0, 1] - means[1, 1]).item() == pytest.approx(
        CLEAR_SEPARATION * (first - second), abs=0.6
    )
