"""The summary, the effects and contrasts, from posteriors whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from scipy.stats import norm

from oldnew.data.design import Design
from oldnew.data.predictors import RESERVED
from oldnew.errors import InputError
from oldnew.figures.convergence import trace_figure
from oldnew.reporting.result import Result
from oldnew.results.contrasts import contrast_row
from oldnew.results.convergence import diagnostics_table, slowest_draws
from oldnew.results.predictive import posterior_checks
from tests.experiments import DEPTH, GROUP, KINDS, SOURCE_EQUAL, SOURCE_TREE, task_for, task_of
from tests.unsampled import written_fit

CLOSE = {"abs": 1e-3}


def exact(kind, **truth):
    return written_fit(task_of(kind), error=1e-4, draws=20, **truth)


def means(table, *labels):
    return table.set_index(list(labels))["mean"].to_dict()


def test_effects_are_averaged_differences_differences_of_differences_and_slopes_per_unit():
    structure = task_of("slopes").structure
    cells = {("shallow", "hour"): 1.0, ("shallow", "week"): 0.5, ("deep", "hour"): 1.3, ("deep", "week"): 1.2}
    old = structure.design.cells.query("status == 'old'")
    wanted = [cells[labels] for labels in zip(old["depth"], old["delay"], strict=True)]
    weights = dict(zip(structure.labels, np.linalg.pinv(structure.to_cells("memory")) @ wanted, strict=True))
    fit = exact("slopes", means=weights | {"lag": 0.8, "bias: size": -0.4}, shifts=[0.3, 0])
    sd = {name: sd for name, (_, sd) in structure.standards.items()}
    expected = {
        "depth": 0.5,
        "delay": -0.3,
        "depth:delay": 0.4,
        "age": 0.3 / sd["age"],
        "lag": 0.8 / sd["lag"],
    }
    found = means(fit.effects(), "parameter", "term")
    assert {term: found["memory", term] for term in expected} == pytest.approx(expected, **CLOSE)
    assert found["bias", "size"] == pytest.approx(-0.4 / sd["size"], **CLOSE)
    assert means(fit.summary().query("quantity == 'sensitivity'"), "depth", "delay") == pytest.approx(
        cells, **CLOSE
    )
    assert fit.draws().sel(group="", depth="deep", delay="hour").mean() == pytest.approx(1.3, **CLOSE)
    assert fit.contrast({"deep": 1, ("shallow", "week"): -1})["mean"].item() == pytest.approx(0.75, **CLOSE)


def test_a_slopes_rope_is_per_sd_of_its_predictor():
    """Per year, both slopes lie far inside ±0.1."""
    decisions = [
        exact("slopes", shifts=[size, 0]).effects().set_index(["parameter", "term"]) for size in (0.09, 0.11)
    ]
    assert [table.loc[("memory", "age"), "decision"] for table in decisions] == ["negligible", "clear"]


def test_two_factors_between_people():
    task = task_of("two factors between")
    assert task.counts.design.groups == ("placebo, f", "drug, f", "placebo, m", "drug, m")
    effect = np.outer([-0.4, 0.1, -0.2, 0.5], [1, 2, 0, 0])
    fit = exact("two factors between", group_effect=effect, means={"memory": 0})
    found = means(fit.effects().query("parameter == 'memory'"), "term")
    expected = {"group": 0.6, "sex": 0.3, "group:sex": 0.2, "group:depth": 1.2, "group:depth:sex": 0.4}
    by_set = {frozenset(term.split(":")): value for term, value in found.items()}
    assert {term: by_set[frozenset(term.split(":"))] for term in expected} == pytest.approx(expected, **CLOSE)
    summary = means(fit.summary(), "quantity", "group", "sex", "depth")
    assert summary["recognition", "drug, m", "m", "deep"] == pytest.approx(expit(1), **CLOSE)
    assert summary["depth_effect", "drug, m vs placebo, f", "", "deep"] == pytest.approx(1.8, **CLOSE)
    assert means(fit.contrast({"deep": 1}), "group")["placebo, m"] == pytest.approx(-0.4, **CLOSE)


def test_a_phase_effect_is_an_average_under_the_papers_coding_too():
    fit = exact("the paper's", means={"mid vs pre": 1.0, "b vs a, post": 0.6}, category_effect=[0.3, 0])
    summary, effects = (
        means(fit.summary(), "quantity", "phase"),
        means(fit.effects(), "parameter", "contrast"),
    )
    assert summary["phase_effect", "mid"] == effects["memory", "mid vs pre"] == pytest.approx(0.5, **CLOSE)
    assert effects["memory", "b vs a"] == pytest.approx(0.2, **CLOSE)
    assert summary["odds_ratio", "post"] == pytest.approx(np.exp(0.6), **CLOSE)
    assert (
        summary["category_effect", ""] == effects["memory", "tools vs animals"] == pytest.approx(0.3, **CLOSE)
    )


def test_a_tree_has_the_typical_persons_value_and_the_mean_over_people():
    summary = means(exact("a tree", means={"D1": 1.0}, sd=0.8).summary(), "quantity")
    assert summary["D1"] == pytest.approx(norm.cdf(1), **CLOSE)
    assert summary["D1_over_people"] == pytest.approx(norm(1, 0.8).expect(norm.cdf), **CLOSE)


def test_a_trees_parameters_may_have_any_name(tmp_path):
    (tree := tmp_path / "tree.eqn").write_text(
        SOURCE_TREE.read_text().replace("D1", "p_1_of_2").replace("*b", "*sd").replace("-b", "-sd")
    )
    equal = [each.replace("D1", "p_1_of_2") for each in SOURCE_EQUAL]
    fit = written_fit(task_for(KINDS["a tree"][0], model=tree, equal=equal), draws=10)
    assert set(fit.by_participant()["quantity"]) == {"p_1_of_2", "d1", "a", "sd"}
    assert "p_1_of_2" in fit.overview()["All participants"].texts()["Quantity"].tolist()


def test_a_quantity_that_depends_on_the_rating_scale_is_named_for_each():
    fit = exact("two scales", means={"guessed_old_3_of_4": 3.0})
    areas = means(fit.summary().query("quantity.str.startswith('auc') and depth == 'deep'"), "quantity")
    assert areas["auc_of_4"] > areas["auc_of_6"]
    assert not fit.by_participant()["quantity"].str.contains("auc|guessed").any()


def test_the_roc_has_the_datas_cumulative_rates_for_each_group():
    points = exact("ratings").roc().query("group == 'drug' and depth == 'deep' and rating == 3").iloc[0]
    table = KINDS["ratings"][0].query("group == 'drug' and depth == 'deep'")
    rates = (table["rating"] >= 3).groupby(table["status"]).mean()
    assert points[["hits", "false_alarms", "n"]].tolist() == pytest.approx([rates["old"], rates["new"], 8])
    with pytest.raises(InputError, match="takes a model of ratings"):
        exact("one cell").roc()


def test_the_roc_has_no_point_for_a_cell_that_a_group_never_had():
    table = KINDS["ratings"][0].query("group == 'drug' or depth == 'deep'")
    formulas = [f"{name} ~ depth + group" for name in ("memory", "bias")]
    points = written_fit(
        task_for(table, factors=DEPTH | GROUP, formulas=formulas, items=False), draws=10
    ).roc()
    assert points.groupby(["group", "depth"]).size().to_dict() == dict.fromkeys(
        [("drug", "deep"), ("drug", "shallow"), ("placebo", "deep")], 5
    )


@pytest.mark.parametrize(
    ("kind", "quantity", "higher"),
    [("items", "guessing", 'more "old" answers'), ("ratings", "criterion", 'fewer "old" answers')],
)
def test_every_output_says_which_way_a_bias_points(kind, quantity, higher):
    fit = exact(kind)
    for table in (fit.summary(), fit.by_participant(), fit.reliability()):
        of_bias = table["quantity"].str.contains(f"{quantity}|bias")
        assert of_bias.any() and table["higher_means"].tolist() == [higher * each for each in of_bias]
    assert set(fit.effects().query("parameter == 'bias'")["higher_means"]) == {higher}
    assert set(fit.contrast({"deep": 1, "shallow": -1}, parameter="bias")["higher_means"]) == {higher}
    assert fit.draws("bias").attrs["higher_means"] == fit.posterior[quantity].attrs["higher_means"] == higher
    assert all(higher in table.texts().to_string() for table in fit.overview().values())


def test_no_factor_can_have_the_name_of_a_column_or_dimension_that_stands_beside_it():
    names = set()
    for kind in ("ratings with items", "the paper's", "two factors between", "curves"):
        fit = exact(kind)
        tables = [fit.summary(), fit.by_participant(), fit.reliability(), fit.goodness_of_fit().categories]
        tables += [posterior_checks(fit), *([fit.roc()] if fit.counts.design.scales else [])]
        own = {each.name for each in fit.counts.design.factors} | {
            q.quantity for q in fit.structure.parameters.values()
        }
        names |= {*fit.posterior.variables, *(name for table in tables for name in table)} - own
    assert names - RESERVED == {"phase", "condition", "group"}


@pytest.mark.parametrize("name", ["place", "x", "index", "recognition", "memory"])
def test_a_factors_name_changes_no_number(name):
    renamed = task_for(KINDS["items"][0].rename(columns={"depth": name}), factors={name: DEPTH["depth"]})
    ours, usual = (written_fit(task, draws=10) for task in (renamed, task_of("items")))
    for make in (Result.summary, Result.by_participant):
        found = make(ours).rename(columns={name: "depth"}).drop(columns="quantity")
        pd.testing.assert_frame_equal(found, make(usual).drop(columns="quantity"))


def test_contrasts_equal_the_weights_that_code_them(small_fit):
    fit, weights = Result.of(small_fit), small_fit.posterior["mean"].sel(subgroup=1)
    effect = fit.contrast({("conditioning", "CS+"): 1, ("conditioning", "CS-"): -1}).iloc[0]
    draws = weights.sel(weight="CS+ vs CS-, conditioning")
    assert [effect["mean"], effect["pr_positive"]] == pytest.approx(
        [draws.mean().item(), (draws > 0).mean().item()]
    )
    # The weight of a phase is summed over both conditions.
    summed = weights.sel(weight="conditioning vs pre-conditioning").mean().item()
    assert fit.contrast({"conditioning": 1, "pre-conditioning": -1})["mean"].item() == pytest.approx(
        summed / 2
    )
    np.testing.assert_allclose(fit.draws().sel(group=""), small_fit.posterior["recognition"].sel(subgroup=1))


@pytest.mark.parametrize(
    ("cells", "options"),
    [
        *((cells, {}) for cells in ({}, {"late": 1}, {("late", "b"): 1}, {"b": "1"}, {"b": np.nan}, ["b"])),
        *(({"b": 1}, {"rope": rope}) for rope in (-0.1, np.nan, "0.1", (0.2, 0.1), (1, 2, 3))),
        ({"b": 1}, {"parameter": "old_sd"}),
    ],
)
def test_a_bad_contrast_is_refused(cells, options):
    with pytest.raises(InputError):
        exact("the paper's").contrast(cells, **options)


def test_a_contrast_that_the_model_holds_at_zero_is_not_called_negligible():
    table, options = KINDS["ratings"]
    fit = written_fit(task_for(table, **options, formulas="bias ~ 1"))
    with pytest.raises(InputError, match="zero whatever the data, as the model has bias ~ 1"):
        fit.contrast({"deep": 1, "shallow": -1}, parameter="bias")
    assert len(fit.contrast({"deep": 1, "shallow": -1})) == 4


@settings(derandomize=True, max_examples=30, database=None, deadline=None)
@given(st.dictionaries(st.sampled_from(["p", "q", "r", "x", "y", ("p", "x")]), st.floats(-5, 5), min_size=1))
def test_spelling_out_a_contrast_keeps_its_total_weight(cells):
    assert contrast_row(cells, Design.of("pqr", "xy")).sum() == pytest.approx(sum(cells.values()), abs=1e-9)


def test_a_level_that_two_factors_have_must_be_named_with_the_whole_cell():
    design = Design.of("12", "12")
    assert contrast_row({(2, 1): 1}, design).tolist() == [0, 1, 0, 0]
    with pytest.raises(InputError, match=r"Name each cell as \(phase, condition\)"):
        contrast_row({"2": 1}, design)


def test_a_cell_in_the_wrong_order_is_told_the_right_one():
    with pytest.raises(InputError, match=r"Name each cell as \(phase, condition\)"):
        contrast_row({("x", "p"): 1}, Design.of("pq", "xy"))


def test_diagnostics_find_the_stuck_chain():
    fit = written_fit(task_of("empty cells"), draws=300)
    fit.groups["posterior"]["mean"][0, :, 0, 1] += 1
    table = diagnostics_table(fit)
    assert table["parameters"].to_dict() == {"mean": 4, "SD over participants": 4}
    assert table["r_hat"]["mean"] > 1.5 > 1.02 > table["r_hat"]["SD over participants"]
    draws = slowest_draws(fit)
    assert next(iter(draws)) == "mean: deep vs shallow"
    assert len(trace_figure(draws).axes) == 4
