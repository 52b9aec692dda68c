"""Each weight is the contrast of cells that its label names."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oldnew.data.design import Design, Factor
from oldnew.data.plan import plan_counts
from oldnew.errors import InputError
from oldnew.models.coding import even_steps
from oldnew.models.estimates import PAPER_DESIGN
from oldnew.models.model import Model
from oldnew.models.structure import Structure
from tests.experiments import answered, task_for, trials

quick = settings(derandomize=True, max_examples=25, deadline=None)


def structure_of(design, preset="default"):
    plan = plan_counts(design, 3)
    return Structure.of(Model.preset(preset).for_data(plan), plan)


def weights_and_memory(design, preset, seed):
    structure = structure_of(design, preset)
    weights = np.random.default_rng(seed).normal(size=len(structure.weights))
    cells = design.cells.query("status == 'old'").assign(value=structure.to_cells("memory") @ weights)
    return dict(zip(structure.labels, weights, strict=True)), cells


def test_the_design_matrix_is_the_papers():
    rows = [[1, -1 / 3, -1 / 6], [1, 1 / 6, -1 / 6], [1, 1 / 6, 1 / 3]]
    expected = np.block([[np.array(rows), -np.eye(3) / 2], [np.array(rows), np.eye(3) / 2]])
    matrix = structure_of(PAPER_DESIGN, "paper").matrix
    np.testing.assert_allclose(matrix[:6, :6], expected, atol=1e-12)
    np.testing.assert_allclose(matrix[6:, 6:], [[1, -0.5], [1, 0.5]])


@quick
@given(st.integers(2, 4), st.integers(2, 4), st.booleans(), st.integers(0, 9))
def test_in_the_papers_coding_phases_are_sums_and_each_has_its_own_condition_effects(
    n_phases, n_conditions, shared, seed
):
    design = Design.of("pqrs"[:n_phases], "abcd"[:n_conditions], shared_new=shared)
    weights, cells = weights_and_memory(design, "paper", seed)
    values = cells.pivot(index="phase", columns="condition", values="value")
    assert values.mean(axis=None) == pytest.approx(weights["memory"])
    assert (values.loc["q"] - values.loc["p"]).sum() == pytest.approx(weights["q vs p"])
    for phase, row in values.iterrows():
        for condition in values.columns[1:]:
            assert row[condition] - row["a"] == pytest.approx(weights[f"{condition} vs a, {phase}"])


@quick
@given(st.integers(2, 4), st.integers(2, 4), st.sampled_from(["within", "shared"]), st.integers(0, 9))
def test_by_default_a_main_effect_is_an_average_and_an_interaction_a_difference_of_differences(
    n_first, n_second, scope, seed
):
    first, second = "abcd"[:n_first], "wxyz"[:n_second]
    design = Design((Factor("one", tuple(first)), Factor("two", tuple(second), scope)))
    weights, cells = weights_and_memory(design, "default", seed)
    values, (row, column) = cells.pivot(index="one", columns="two", values="value"), (first[-1], second[-1])
    gain = values.loc[row] - values.loc["a"]
    assert values.mean(axis=None) == pytest.approx(weights["memory"])
    assert gain.mean() == pytest.approx(weights[f"{row} vs a"])
    assert gain[column] - gain["w"] == pytest.approx(weights[f"{row} vs a × {column} vs w"])
    assert (f"bias: {column} vs w" in weights) == (scope == "within")


def test_each_phase_is_set_against_the_one_before():
    weights, cells = weights_and_memory(Design.of("pqr"), "default", 0)
    assert np.diff(cells["value"]) == pytest.approx([weights["q vs p"], weights["r vs q"]])


@pytest.mark.parametrize("size", [2, 3, 7])
def test_even_steps_give_every_pair_of_levels_a_difference_with_variance_one(size):
    _, rows = even_steps(Factor("group", tuple("abcdefg"[:size])))
    variances = ((rows[:, :, None] - rows[:, None]) ** 2).sum(axis=0)
    np.testing.assert_allclose(variances, 1 - np.eye(size))


def test_factors_with_the_same_levels_are_named_in_the_labels():
    design = Design((Factor("cued", ("no", "yes")), Factor("paid", ("no", "yes"))))
    assert structure_of(design).labels[1:3] == ["cued: yes vs no", "paid: yes vs no"]


def test_a_slope_with_a_parameters_name_is_refused():
    with pytest.raises(InputError, match="name of one of the model's parameters"):
        task_for(answered(trials().rename(columns={"size": "bias"})), slopes="bias")
