import numpy as np
import pytest

from oldnew.data.design import Design
from oldnew.figures.style import new_figure
from paper.analyses.correlations import coding_correlations, correlation_table, mean_memory_weights
from paper.diagrams.correlations import draw_correlations
from tests.made_up import CHAINS, DRAWS, made_up_fit


def fit_with(design, correlation):
    fit = made_up_fit(design)
    same = np.eye(len(fit.structure.weights))
    noise = np.random.default_rng(0).normal(1, 0.05, (CHAINS, DRAWS, 1, 1))
    fit.posterior["correlation"][:] = correlation * noise * (1 - same) + same
    return fit


def test_correlations_are_listed_once_for_each_pair_of_memory_weights():
    table = correlation_table(fit_with(Design.of(("a", "b"), ("x", "y")), 0.5))
    assert table["mean"].to_numpy() == pytest.approx([0.5] * 6, abs=0.01)
    assert (table["pr_rope"] == 0).all()
    figure = new_figure(2)
    draw_correlations(figure, table)
    assert [text.get_text() for text in figure.axes[0].texts].count(".50") == 6


def test_a_correlation_that_is_not_estimated_has_no_row():
    assert correlation_table(fit_with(Design.of(("a", "b")), 0)).empty


def test_subgroups_induce_a_correlation():
    # A variance of 1 within subgroups, and 1 between them that both weights share.
    fit = made_up_fit(Design.of(("a", "b")))
    posterior = fit.posterior.isel(subgroup=[0, 0]).copy(deep=True)
    posterior["mean"][:, :, 1] += np.random.default_rng(0).normal(2, 0.05, (CHAINS, DRAWS, 1))
    posterior["share"][:], posterior["sd"][:] = 0.5, 1
    fit.groups["posterior"] = posterior
    assert correlation_table(fit)["mean"].item() == pytest.approx(0.5, abs=0.01)


def test_coding_correlations_are_those_of_independent_cells():
    structure = made_up_fit(Design.of(("a", "b", "c"), ("x", "y")), preset="paper").structure
    cells = np.random.default_rng(0).normal(size=(6, 40_000))
    weights = np.linalg.lstsq(structure.to_cells("memory"), cells)[0][structure.of_parameter("memory")]
    coding = coding_correlations(structure)
    assert coding.to_numpy() == pytest.approx(np.corrcoef(weights), abs=0.03)
    assert coding.loc["b vs a", "c vs b"] == pytest.approx(-0.5)


def test_mean_weights_leave_out_the_bias():
    weights = mean_memory_weights(made_up_fit(Design.of(("a", "b"))))
    assert (weights.columns.tolist(), len(weights)) == (["memory", "b vs a"], 12)
