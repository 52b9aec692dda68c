import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.stats import norm

import oldnew
from oldnew.api.assuming import scenario_of
from oldnew.cli import main
from oldnew.data.design import Design
from oldnew.results.judging import compared
from oldnew.results.rows import term_rows
from tests.experiments import DELAY, DEPTH, SEX, SOURCE_EQUAL, SOURCE_TREE, task_of
from tests.unsampled import rough_fit, written_fit

TREE = {"model": SOURCE_TREE, "equal": SOURCE_EQUAL}
TWO_BY_TWO = ["--phases", "p,q", "--conditions", "a,b"]
SMALL = {"conditions": ["a", "b"], "effects": 1.5, "replicates": 3, "progress": False}


def rates(table):
    totals = table.groupby(["status", "condition"], observed=True)[["n_old", "n_trials"]].sum()
    return totals["n_old"] / totals["n_trials"]


def test_stated_values_give_their_closed_form_rates():
    stated = {
        "model": "sdt",
        "conditions": ["a", "b"],
        "memory": 1.0,
        "bias": 0.4,
        "effects": {"b": 0.6},
        "effect_sd": 0,
    }
    found = rates(oldnew.simulate(4000, **stated))
    sd = scenario_of(stated).parameters["sd"]
    spread = np.sqrt(1 + sd[0] ** 2 / 4 + sd[2] ** 2 + sd[3] ** 2 / 4)
    np.testing.assert_allclose(found["old"], norm.cdf((np.array([0.35, 0.65]) - 0.4) / spread), atol=0.01)
    np.testing.assert_allclose(found["new"], norm.cdf((np.array([-0.35, -0.65]) - 0.4) / spread), atol=0.01)


@pytest.mark.parametrize(
    ("stated", "expected"),
    [
        ({"model": "sdt", "phases": ["only"], "memory": 1.4, "bias": 0.3}, [1.4, 0.3]),
        (
            {"ratings": 3, "memory": 1.5, "bias": 0, "means": {"old_sd": 1.3, "gap_2_of_3": 1}},
            [1.5, 0, np.log(1.3), 0],
        ),
        (TREE | {"means": {"D1": 0.9, "a": 0.2}}, norm.ppf([0.9, 0.5, 0.2, 0.5])),
    ],
)
def test_stated_means_have_their_links_undone(stated, expected):
    assert scenario_of(stated).parameters["mean"][0] == pytest.approx(expected, abs=1e-9)


def test_each_stated_effect_is_what_effects_csv_would_call_it_and_the_others_stay_zero():
    stated = {
        "depth": 0.5,
        "delay:depth": 0.4,
        "age": -0.1,
        "sex": 0.2,
        "sex:depth": 0.3,
        "bias ~ delay": -0.6,
    }
    scenario = scenario_of({"factors": DEPTH | DELAY, "between": SEX, "slope": "age", "effects": stated})
    found = {
        (name.name, *term): compared(scenario.structure, scenario.parameters, name.name, rows, slopes).item()
        for name, term, _, rows, slopes in term_rows(scenario.structure)
    }
    assert {key: round(value, 9) for key, value in found.items() if abs(value) > 1e-9} == {
        ("memory", "depth"): 0.5,
        ("memory", "depth", "delay"): 0.4,
        ("memory", "age"): -0.1,
        ("memory", "sex"): 0.2,
        ("memory", "depth", "sex"): 0.3,
        ("bias", "delay"): -0.6,
    }


def test_effects_between_people_show_in_the_simulated_answers():
    effects = {"sex": 0.8, "age": -0.5}
    table = oldnew.simulate(
        3000, trials=300, model="sdt", between=SEX, slope="age", effects=effects, memory=1
    )
    z = table.assign(z=norm.ppf((table["n_old"] + 0.5) / 301)).pivot(
        index=["sex", "age"], columns="status", values="z"
    )
    people = (z["old"] - z["new"]).rename("d").reset_index()
    assert people.groupby("sex", observed=True)["d"].mean().tolist() == pytest.approx([0.6, 1.4], abs=0.06)
    assert np.polyfit(people["age"], people["d"], 1)[0] == pytest.approx(-0.5, abs=0.04)


@pytest.mark.parametrize(
    "design",
    [
        {},
        {"model": "dpsd"},
        {"factor": "depth=shallow,deep", "slope": "age", "formula": "bias ~ 1"},
        {
            "factors": DEPTH | {"phase": [2, 1]},
            "between": {"condition": ["z", "a"]},
            "groups": ["x", "y", "w"],
        },
        {"factors": DEPTH | DELAY, "shared_new": True, "ratings": 7, "items": True},
        TREE | {"phases": ["b", "a"], "between": SEX},
    ],
)
def test_a_simulated_table_needs_no_option_but_its_tree(design, rough_fits, tmp_path):
    table, tree = (
        oldnew.simulate(12, trials=4, **design, out=tmp_path),
        {k: design[k] for k in TREE if "equal" in design},
    )
    planned = scenario_of(design).structure
    for data in (table, tmp_path):
        fit = oldnew.fit(data, **tree)
        assert (fit.counts.design, fit.structure.item_parts) == (planned.design, planned.item_parts)
    assert fit.counts.group.value_counts().nunique() == 1


def test_a_simulated_table_may_lose_a_column():
    table = oldnew.simulate(4, slope="age", between=SEX).drop(columns=["age", "sex"])
    assert oldnew.read(table).counts.design == Design()


@pytest.mark.parametrize(
    "kind", ["slopes that interact", "ratings with items", "a tree with predictors", "the paper's"]
)
def test_a_study_can_be_planned_like_any_fit(kind, rough_fits):
    fit = rough_fit(task_of(kind))
    table = oldnew.power(12, trials=4, like=fit, replicates=2)
    found = table.loc[table["measure"] == "effect found", "quantity"]
    effects = fit.effects().query("parameter != 'bias' and term != 'category'")
    # The paper's design has a condition effect in each phase, for the main effect and two interactions.
    assert len(found) == found.nunique() == len(effects.query("term != 'phase'"))


def test_power_counts_what_each_interval_finds_and_settles(monkeypatch, one_process):
    estimates = iter([0.5, 0.2, 0.0, -0.5])
    monkeypatch.setattr(
        "oldnew.inference.runner._work",
        lambda task, **_: written_fit(task, error=0.05, means={"b vs a": next(estimates)}),
    )

    def measures(**rules):
        table = oldnew.power(8, conditions=["a", "b"], effects=0.5, replicates=4, **rules).query(
            "quantity == 'b vs a'"
        )
        return table.set_index("measure")["value"][
            ["effect found", "size settled", "interval covers truth", "absolute error"]
        ]

    assert measures().tolist() == pytest.approx([0.5, 0.25, 0.25, 0.45], abs=0.01)
    estimates = iter([0.5, 0.2, 0.06, 0.44])
    assert measures(interval=50, rope=0.1).tolist()[:3] == [1, 0.75, 0.25]


@pytest.mark.parametrize("name", ["planned", "planned.csv"])
def test_what_the_command_simulates_reads_back_with_no_options(tmp_path, name):
    arguments = [
        "simulate",
        "--participants",
        "9",
        "--phases",
        "z,a",
        "--conditions",
        '=y,"x, 2"',
        "--shared-new",
    ]
    assert CliRunner().invoke(main, [*arguments, "--out", str(tmp_path / name)]).exit_code == 0
    from_file = oldnew.read(tmp_path / name).counts
    from_frame = oldnew.read(
        oldnew.simulate(9, phases=["z", "a"], conditions=["=y", "x, 2"], shared_new=True)
    ).counts
    assert from_file.design == from_frame.design
    assert [factor.levels for factor in from_file.design.factors] == [("z", "a"), ("=y", "x, 2")]
    assert (from_file.n_old == from_frame.n_old).all()


def test_a_saved_fit_lends_its_design_and_its_estimates(small_fit, tmp_path):
    small_fit.save(tmp_path / "fit.nc")
    counts = oldnew.read(oldnew.simulate(2000, like=tmp_path / "fit.nc")).counts
    assert counts.design == small_fit.counts.design
    observed = small_fit.counts.n_old.sum(axis=0) / small_fit.counts.n_trials.sum(axis=0)
    np.testing.assert_allclose(counts.n_old.sum(axis=0) / counts.n_trials.sum(axis=0), observed, atol=0.04)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["simulate", "--effect", "later=1"], "effects for: pre-conditioning"),
        (["simulate", "--memory", "1.2"], "probability"),
        (["simulate", "--participants", "0"], "1 to 20,000"),
        (["simulate", "--conditions", "a,A"], "different labels"),
        (["simulate", "--like", "paper", "--conditions", "a,b"], "either"),
        (["simulate", "--groups", "a,b,c", "--participants", "2"], "3 to 20,000"),
        (["simulate", "--factor", "group=a,b"], "A group lies between people"),
        (["simulate", "--factor", "a=x,y", "--between", "A=x,y"], "a name of its own"),
        (["simulate", "--factor", "mean=x,y"], "uses that name itself"),
        (["simulate", *(f"--factor=f{n}=x,y" for n in range(40))], "over the limit of 100"),
        (["simulate", "--ratings", "6", "--model", "sdt"], "takes a model of ratings"),
        (
            ["simulate", "--groups", "a,b", "--effect", "1"],
            "no condition effect. There are effects for: memory~group",
        ),
        (
            ["simulate", *TWO_BY_TWO, "--formula", "memory ~ phase + condition", "--effect", "p=1"],
            "same in every phase",
        ),
        (
            [
                "simulate",
                *TWO_BY_TWO,
                "--formula",
                "memory ~ condition + (1 | participant)",
                "--effect-sd",
                "1",
            ],
            "that SD",
        ),
        (["power", "--formula", "memory ~ (0 | participant)", "--subgroups"], "no subgroups"),
        (["power", "--participants", "2"], "at least 3"),
        (["power", "--replicates", "1000000"], "at most 20,000 studies"),
    ],
)
def test_bad_plans_are_refused(no_sampling, arguments, message):
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 2
    assert message in " ".join(result.output.split())


def test_a_cluster_gives_the_same_table_as_this_machine(tmp_path):
    distributed = pytest.importorskip("distributed")
    local = oldnew.power(16, out=tmp_path, **SMALL)
    found = local.set_index(["measure", "quantity"])["value"]
    assert found["effect found", "b vs a"] == 1
    assert found["individuals recovered", "memory"] > 0.5
    assert sorted(path.name for path in tmp_path.glob("[!.]*")) == ["power.csv", "power.png"]
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster:
        remote = oldnew.power(16, scheduler=cluster.scheduler_address, **SMALL)
    pd.testing.assert_frame_equal(local, remote, check_exact=True)


def test_an_empty_output_name_is_not_the_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert CliRunner().invoke(main, ["simulate", "--out", ""]).exit_code == 2
    with pytest.raises(oldnew.InputError, match="empty"):
        oldnew.simulate(4, out="")
    assert not any(tmp_path.iterdir())


def test_a_specific_effect_outlasts_a_general_one():
    stated = scenario_of({"effects": {"conditioning": 0.5, "": 0}})
    assert stated.parameters["mean"][0, 3:6] == pytest.approx([0, 0.5, 0])


def test_a_simulation_does_not_stand_in_for_the_data_beside_it(tmp_path):
    oldnew.simulate(8, out=tmp_path / "planned.csv")
    assert len(oldnew.read(tmp_path).counts) == 8
    (tmp_path / "lab.csv").write_text("participant,status,response\n")
    with pytest.raises(oldnew.InputError, match="both simulated data"):
        oldnew.read(tmp_path)


@pytest.mark.parametrize("conditions", [("a",), ("a", "b"), ("a", "b", "c", "d")])
def test_people_differ_between_phases_as_in_the_paper_for_any_number_of_conditions(conditions):
    scenario = scenario_of({"phases": ["early", "late"], "conditions": conditions})
    _, weights = scenario.simulate(4000, 1, np.random.default_rng(1))
    memory = (weights @ scenario.structure.to_cells("memory").T).reshape(-1, len(conditions), 2)
    in_the_paper = scenario_of({}).parameters["sd"][1:3].mean() / 2
    assert np.diff(memory.mean(axis=1)).std() == pytest.approx(in_the_paper, rel=0.05)


@pytest.mark.parametrize(
    ("kind", "cause"), [("curves", "would need covariates"), ("two scales", "one rating scale")]
)
def test_a_fit_that_gives_no_single_plan_is_refused(kind, cause):
    with pytest.raises(oldnew.InputError, match=cause):
        oldnew.simulate(like=written_fit(task_of(kind), draws=4))


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_a_cluster_takes_trees_and_the_subgroup_test():
    distributed = pytest.importorskip("distributed")
    plan = TREE | {"replicates": 2, "subgroups": True}
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster:
        remote = oldnew.power(16, scheduler=cluster.scheduler_address, **plan)
    pd.testing.assert_frame_equal(oldnew.power(16, **plan), remote, check_exact=True)
    assert "subgroup test right" in set(remote["measure"])
