import numpy as np
import pandas as pd
import pytest

from oldnew.models.estimates import PAPER_DESIGN
from paper.analyses.choices import main_estimates
from paper.diagrams.choices import choices_figure
from tests.made_up import made_up_fit


def test_the_effects_are_odds_ratios_by_phase():
    weights = {"CS+ vs CS-, conditioning": 0.6, "CS+ vs CS-, post-conditioning": -0.4}
    found = main_estimates(made_up_fit(PAPER_DESIGN, preset="paper", weights=weights)).drop("correlation")
    expected = {"retroactive": 0, "conditioning": 0.6, "proactive": -0.4}
    assert np.log(found["mean"]).to_dict() == pytest.approx(expected, abs=0.01)
    assert found["decision"].tolist() == ["negligible", "clear", "clear"]


@pytest.mark.parametrize("preset", ["paper", "default"])
def test_the_correlation_is_that_of_the_cells_under_either_coding(preset):
    fit, rng = made_up_fit(PAPER_DESIGN, preset=preset), np.random.default_rng(0)
    weights = rng.normal(size=(8, 8)) @ rng.normal(size=(8, 50))
    fit.posterior["sd"][:], fit.posterior["correlation"][:] = weights.std(axis=1), np.corrcoef(weights)
    safe, threat = (fit.structure.to_cells("memory") @ weights).reshape(2, 3, -1)
    expected = np.corrcoef(threat - safe)[1, 2]
    assert main_estimates(fit)["mean"]["correlation"] == pytest.approx(expected)


def test_the_figure_has_a_row_for_each_setting():
    found = main_estimates(made_up_fit(PAPER_DESIGN))
    figure = choices_figure(pd.concat({"first": found, "other": found}, names=["setting"]))
    figure.draw_without_rendering()
    assert [label.get_text() for label in figure.axes[0].get_yticklabels()] == ["first", "other"]
