"""The Gaussian process's results, on a posterior that is written down."""

import numpy as np
import pandas as pd
import pytest

from oldnew.data.design import Design
from oldnew.data.plan import plan_counts
from oldnew.errors import InputError
from oldnew.inference.task import Task
from oldnew.models.model import Model
from oldnew.results.curves import curve_changes, curves, hyperparameters, points_along
from tests.experiments import task_of
from tests.unsampled import written_fit

X = np.linspace(-1, 1, 41)


def following_x(design, label, preset="default", **covariates):
    """Overall memory is flat at 0.3, and one weight equals the covariate `x`."""
    counts = plan_counts(design, len(X))
    table = pd.DataFrame({"x": X} | covariates, counts.participants.index)
    task = Task(Model.preset(preset, population="gp"), counts, covariates=table)
    at_knots = task.structure.basis.knots[:, :1] * table["x"].std()
    curve = (at_knots[:-1] - at_knots[-1]) * (np.array(task.structure.labels) == label)
    return written_fit(task, error=0, draws=10, means={"memory": 0.3}, sd=0.5, curve=curve)


@pytest.fixture(scope="module")
def sloped():
    return following_x(Design.of(conditions="ab", shared_new=True), "b vs a")


def test_curves_follow_a_known_line_into_and_out_of_the_rope(sloped):
    level, effect = (curves(sloped, points=9).query(f"weight {test} 'memory'") for test in ("==", "!="))
    assert level["mean"].tolist() == pytest.approx([0.3] * 9)
    assert level["pr_rope"].isna().all()
    assert effect["mean"].tolist() == pytest.approx(np.linspace(-1, 1, 9), abs=0.01)
    assert effect["pr_rope"].tolist() == [0, 0, 0, 0, 1, 0, 0, 0, 0]
    assert curve_changes(sloped)["mean"].tolist()[4:] == pytest.approx([-0.9, 0, 0.9, 1.8], abs=0.02)
    wide = sloped.curves(rope=0.5).query("weight == 'b vs a'")
    assert (wide["pr_rope"] == (wide["mean"].abs() < 0.5)).all()


def test_a_phases_curve_is_its_average_over_conditions_and_is_held_to_that_rope():
    found = curves(following_x(Design.of("pq", "ab"), "q vs p", "paper"), points=9).query(
        "weight == 'q vs p'"
    )
    assert found["mean"].tolist() == pytest.approx(np.linspace(-0.5, 0.5, 9), abs=0.01)
    assert found["pr_rope"].tolist() == [0, 0, 0, 1, 1, 1, 0, 0, 0]


def test_the_explained_share_is_that_of_the_known_line(sloped):
    found = hyperparameters(sloped)["mean"]
    assert found[["noise", "explained"]].tolist() == pytest.approx(
        [0.5, X.var() / (X.var() + 0.5)], abs=0.005
    )


def test_a_second_covariate_follows_its_regression_on_the_first():
    fit = following_x(Design(), "memory", y=3 - 2 * X)
    assert points_along(fit, "y", pd.Series([1.0])).iloc[0].tolist() == pytest.approx([1, 1])
    with pytest.raises(InputError, match="'x', 'y'"):
        curves(fit, "z")


def test_each_parameter_of_memory_has_its_curves():
    weights = written_fit(task_of("curves of ratings"), draws=10).curves()["weight"].unique().tolist()
    assert weights == [
        f"{name}{effect}" for name in ("recollection", "familiarity") for effect in ("", ": deep vs shallow")
    ]


def test_a_fit_without_covariates_has_none():
    with pytest.raises(InputError, match="no curves"):
        written_fit(task_of("one cell")).curves()
