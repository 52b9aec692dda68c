"""The subgroup rule, on scores that are made up to lie on either side of each of its conditions."""

import json
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from oldnew.models.estimates import PAPER_DESIGN
from paper.analyses.axis import main_axis
from oldnew.results.populations import DIAGONAL, FULL, NORMAL, UNIMODAL, Comparison
from oldnew.results.subgroups import Evidence

WOULD_SHOW = (8.0, 12, 5, 9, 14, 7, 10, 6, 11, 8)


def evidence(simulated=(), refit=None, **totals):
    """Differences between the models have a standard error of about 4."""
    names = {"normal": NORMAL, "unimodal": UNIMODAL, "diagonal": DIAGONAL, "full": FULL}
    noise = np.random.default_rng(0).normal(0, 0.28, (4, 100))
    scores = {
        names[name]: pd.Series(row - row.mean() + total / 100)
        for (name, total), row in zip(totals.items(), noise, strict=False)
    }
    fits = {name: SimpleNamespace(converged=name in scores) for name in names.values()}
    return Evidence(Comparison(fits, scores), simulated, refit)


@pytest.mark.parametrize(
    ("case", "verdict"),
    [
        ({"normal": 0, "unimodal": 5, "diagonal": 30}, "two groups"),
        ({"normal": 0, "unimodal": 5, "diagonal": -20, "full": 30}, "two groups"),
        ({"normal": 0, "unimodal": 27, "diagonal": 30}, "undecided"),
        ({"normal": 0, "diagonal": 30}, "undecided"),
        ({"normal": 0, "unimodal": 0}, "undecided"),
        (
            {"normal": 0, "unimodal": 5, "diagonal": 30, "refit": SimpleNamespace(converged=False)},
            "undecided",
        ),
        ({"normal": 0, "diagonal": -6, "simulated": WOULD_SHOW}, "one population"),
        ({"normal": 0, "diagonal": 5, "simulated": WOULD_SHOW}, "undecided"),
        ({"normal": 0, "diagonal": -6, "simulated": WOULD_SHOW[:6]}, "undecided"),
        ({"normal": 0, "diagonal": -6, "simulated": (np.nan,) * 3 + WOULD_SHOW[3:]}, "undecided"),
        ({"normal": 0, "diagonal": -30, "simulated": (-1.0, -2) * 5}, "undecided"),
    ],
)
def test_verdicts(case, verdict):
    found = evidence(**case)
    assert found.verdict == json.loads(found.to_json())["verdict"] == verdict
    assert "nan" not in found.explanation


def test_a_full_mixture_that_only_imitates_one_population_is_no_claim_of_groups():
    assert evidence(normal=0, diagonal=-6, full=-1).comparison.mixture == DIAGONAL


def test_the_main_axis_is_the_contrasts_first_component_and_ignores_ability():
    loading = np.array([0.3, 1, -1, 0, 0.5, 0.2, 0, 0])
    spread = np.outer(loading, loading) + np.diag([25, 0, 0, 0.01, 0, 0, 1, 1])
    np.testing.assert_allclose(main_axis(spread, PAPER_DESIGN), loading, atol=1e-9)


def test_per_item_a_phase_contrast_has_half_the_weight():
    sd = np.array([9, 1.0, 0.1, 0.7, 0.1, 0.1, 1, 1])
    spread = np.diag(sd**2)
    np.testing.assert_allclose(abs(main_axis(spread + 1e-12, PAPER_DESIGN)), np.eye(8)[1], atol=1e-6)
    np.testing.assert_allclose(
        abs(main_axis(spread + 1e-12, PAPER_DESIGN, per_item=True)), 0.7 * np.eye(8)[3], atol=1e-6
    )
