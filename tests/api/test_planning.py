import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.stats import norm

import oldnew
from oldnew.cli import main
from oldnew.data.design import Design
from oldnew.results.scenario import Scenario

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
    sd = Scenario.of_design(oldnew.read(oldnew.simulate(**stated)).counts.design, "sdt").parameters["sd"]
    criterion_variance = sd[2] ** 2 + sd[3] ** 2 / 4
    hits = norm.cdf((np.array([0.7, 1.3]) - 0.4) / np.sqrt(1 + sd[0] ** 2 + criterion_variance))
    np.testing.assert_allclose(found["old"], hits, atol=0.01)
    np.testing.assert_allclose(found["new"], norm.cdf(-0.4 / np.sqrt(1 + criterion_variance)), atol=0.01)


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
    assert (from_file.design.phases, from_file.design.conditions) == (("z", "a"), ("=y", "x, 2"))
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
        (["power", "--participants", "2"], "at least 3"),
        (["power", "--replicates", "1000000"], "at most 20,000 studies"),
    ],
)
def test_bad_plans_are_refused(arguments, message):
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
    stated = Scenario.of_paper().stating(effects={"conditioning": 0.5, "": 0})
    assert stated.mean[3:6] == pytest.approx([0, 0.5, 0])


def test_a_simulation_does_not_stand_in_for_the_data_beside_it(tmp_path):
    oldnew.simulate(8, out=tmp_path / "planned.csv")
    assert len(oldnew.read(tmp_path).counts) == 8
    (tmp_path / "lab.csv").write_text("participant,status,response\n")
    with pytest.raises(oldnew.InputError, match="both simulated data"):
        oldnew.read(tmp_path)


@pytest.mark.parametrize("conditions", [("a",), ("a", "b"), ("a", "b", "c", "d")])
def test_people_differ_between_phases_as_in_the_paper_for_any_number_of_conditions(conditions):
    design = Design(("early", "late"), conditions)
    _, weights = Scenario.of_design(design).simulate(4000, 1, np.random.default_rng(1))
    memory = (weights @ design.matrix.T)[:, : design.n_old_cells].reshape(-1, len(conditions), 2)
    in_the_paper = Scenario.of_paper().parameters["sd"][1:3].mean() / 2
    assert np.diff(memory.mean(axis=1)).std() == pytest.approx(in_the_paper, rel=0.05)
