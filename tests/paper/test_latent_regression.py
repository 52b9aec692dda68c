from types import SimpleNamespace

import numpy as np
import pytest

from oldnew.inference.task import Task
from paper.analyses.latent_regression import correlation, covariance_draws, links
from paper.data.simulated import paper_plan
from paper.studies.liking import LIKING_SD, OWN_SD, TRUE_MODEL, population


def true_covariance(link):
    task = Task(TRUE_MODEL, paper_plan())
    draws = {name: values[None, None] for name, values in population(task.structure.labels, link).items()}
    return covariance_draws(
        SimpleNamespace(counts=task.counts, structure=task.structure, parameters=lambda: draws)
    )


@pytest.mark.parametrize("link", [0, 0.25, -0.4])
def test_every_method_gives_the_link_with_the_peak_that_was_put_in(link):
    found = links(true_covariance(link), "peak")
    assert {method: draws.item() for method, draws in found.items()} == pytest.approx(
        dict.fromkeys(found, link)
    )


def test_only_subtracting_removes_all_of_a_liking():
    spread = true_covariance(0)
    _, during, after, _ = (np.hypot(LIKING_SD, own) for own in OWN_SD.values())
    found = {method: draws.item() for method, draws in links(spread, "conditioning").items()}
    assert correlation(spread, "conditioning", "proactive").item() == pytest.approx(
        LIKING_SD**2 / during / after
    )
    assert found["unadjusted"] == pytest.approx(2 * LIKING_SD**2 / during)
    assert found["subtracted"] == pytest.approx(0, abs=1e-12)
    assert 0.05 < found["held constant"] < found["unadjusted"]
