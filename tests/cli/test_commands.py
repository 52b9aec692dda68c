"""The commands that sample. Their fits are the quick approximation's, as the sampler has its own tests."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import oldnew
from oldnew.cli import main
from oldnew.inference.runner import Runner
from oldnew.results.subgroups.evidence import Evidence
from oldnew.results.subgroups.inversion import Bound, PValue
from tests.experiments import KINDS
from tests.unsampled import rough_fit

pytestmark = pytest.mark.usefixtures("rough_fits")


def run(*arguments, code=0, env=None):
    done = CliRunner(env=env).invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == code, done.output
    return done


@pytest.fixture
def arguments(tmp_path):
    """Those of the command for one of the `KINDS`, whose files it writes."""

    def of(kind):
        table, options = KINDS[kind]
        table.to_csv(tmp_path / "trials.csv", index=False)
        written = [tmp_path / "trials.csv"]
        for name, value in options.items():
            if name == "items":
                written.append("--items" if value else "--no-items")
                continue
            if name == "covariates":
                value.to_csv(tmp_path / "people.csv", index=False)
                value = tmp_path / "people.csv"
            if name == "factors":
                value = [f"{factor}=" + ",".join(f'"{each}"' for each in value[factor]) for factor in value]
            option = name if name == "covariates" else name.removesuffix("s")
            written += [f"--{option}={each}" for each in (value if isinstance(value, list) else [value])]
        return written

    return of


@pytest.fixture
def verdict(monkeypatch):
    """Makes the subgroup test find two groups, or none."""

    def find(two_groups):
        p = PValue(0.001 if two_groups else 0.5, 0.001, True)
        evidence = Evidence(16, p, p, {"overall memory": Bound(np.inf, 0.1, 0.5, True)}, 6.0, 100)
        monkeypatch.setattr("oldnew.reporting.steps.weigh_subgroups", lambda *_: evidence)

    return find


@pytest.mark.parametrize(
    "kind", ["slopes that interact", "odd labels", "curves of ratings", "a tree with predictors"]
)
def test_the_command_writes_what_python_does(kind, arguments, tmp_path):
    done = run("fit", *arguments(kind), "--interval", 95, "--rope", 0.3, "--out", tmp_path / "command")
    oldnew.fit(KINDS[kind][0], **KINDS[kind][1], interval=95, rope=0.3, out=tmp_path / "python")
    for path in (tmp_path / "python").glob("*.csv"):
        ours, theirs = (pd.read_csv(folder / path.name) for folder in (tmp_path / "command", path.parent))
        pd.testing.assert_frame_equal(ours, theirs, atol=1e-3)
    assert "95% HDI" in done.stdout and "89%" not in done.stdout and "±0.3" in done.stdout
    assert run("show", tmp_path / "command", "--interval", 95, "--rope", 0.3).stdout == done.stdout


def test_the_files_keep_the_columns_that_they_had_and_add_theirs_at_the_end(arguments, tmp_path):
    run("fit", *arguments("the paper's"), "--out", tmp_path / "out")
    run("compare", *arguments("the paper's"), "--out", tmp_path / "out")
    headers = {
        "summary": "quantity,group,phase,condition,mean,lower,upper,pr_rope,mcse,ess,r_hat,decision",
        "participants": "participant,study,group,quantity,phase,condition,mean,lower,upper,reliability",
        "effects": "parameter,term,contrast,mean,lower,upper,pr_rope,bf01,decision,mcse,ess,r_hat",
        "comparison": "model,converged,elpd,difference,se,highest_pareto_k,refitted,unreliable",
    }
    for name, header in headers.items():
        assert (tmp_path / "out" / f"{name}.csv").read_text("utf-8").startswith(f"{header},")


def test_show_writes_the_tables_anew_and_the_folder_still_takes_no_other_analysis(arguments, tmp_path):
    data, out = arguments("one cell"), tmp_path / "out"
    run("fit", *data, "--out", out)
    before = pd.read_csv(out / "summary.csv")
    run("show", out, "--interval", 99, "--out", out)
    assert (pd.read_csv(out / "summary.csv")["lower"] < before["lower"]).all()
    assert "differed in its seed" in run("compare", *data, "--seed", 2, "--out", out, code=2).stderr
    run("compare", *data, "--out", out)


def test_a_fit_along_a_covariate_prints_how_memory_changes(arguments):
    assert "Along age" in run("fit", *arguments("curves")).stdout


@pytest.mark.parametrize("terminal", [False, True])
def test_a_table_breaks_no_word_however_narrow_the_terminal(arguments, terminal):
    environment = {"COLUMNS": "60", "TTY_COMPATIBLE": str(int(terminal)), "NO_COLOR": "1", "TERM": "xterm"}
    printed = run("fit", *arguments("slopes"), env=environment).stdout
    assert "depth:delay" in printed
    assert ("deep vs shallow × week vs hour" in printed) != terminal
    effects = oldnew.fit(KINDS["slopes"][0], **KINDS["slopes"][1]).overview()["Effects"].texts()
    assert set(" ".join(effects.to_numpy().ravel()).split()) <= set(printed.split())


@pytest.mark.parametrize("two_groups", [False, True])
def test_a_mixture_never_comes_without_its_verdict(arguments, verdict, two_groups, tmp_path):
    verdict(two_groups)
    printed = run(
        "subgroups", *arguments("ratings"), "--interval", 95, "--out", (out := tmp_path / "out")
    ).stdout
    said = json.loads((out / "verdict.json").read_text("utf-8"))
    assert said["verdict"] == ("two groups" if two_groups else "undecided") and said["gap_bound"] is None
    assert f"Verdict: {said['verdict']}" in printed
    assert ("Share" in printed) == ("95% HDI" in printed) == (out / "membership.csv").exists() == two_groups
    mixture = oldnew.load(out / "mixture.nc")
    assert said["verdict"] in repr(mixture) and oldnew.load(out).verdict is None
    tables = mixture.summary(), mixture.effects(), mixture.by_participant(), mixture.contrast({"deep": 1})
    for table in (*tables, pd.read_csv(out / "mixture.csv")):
        assert set(table["verdict"]) == {said["verdict"]}
    if two_groups:
        membership = pd.read_csv(out / "membership.csv")
        np.testing.assert_allclose(membership.groupby("participant")["probability"].sum(), np.ones(16))


def test_power_prints_a_table_for_each_number_of_trials():
    sizes = ["--participants", "4,8", "--trials", "5,10", "--replicates", 2, "--interval", 95, "--rope", 0.1]
    printed = run(
        "power", *sizes, "--factor", "depth=shallow,deep", "--effect", "depth=1", "--ratings", 4
    ).stdout
    assert printed.count("trials a cell") == printed.count("effect found") == 2


@pytest.mark.parametrize("command", ["fit", "compare", "report"])
def test_an_unconverged_fit_writes_nothing(arguments, tmp_path, monkeypatch, command):
    def failed(task, **_):
        fit = rough_fit(task)
        return replace(fit, diagnostics=replace(fit.diagnostics, r_hat=1.5))

    monkeypatch.setattr("oldnew.inference.runner._work", failed)
    done = run(command, *arguments("one cell"), "--out", tmp_path / "out", code=1)
    assert "did not converge" in done.stderr
    assert not done.stdout and not (tmp_path / "out").exists()


def test_an_interruption_ends_quietly(arguments, tmp_path, monkeypatch):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(Runner, "run", interrupted)
    assert "Aborted" in run("report", *arguments("one cell"), "--out", tmp_path / "out", code=1).stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--model", "3ht"], "Choose from: 2ht"),
        (["--model", "absent.eqn"], "absent.eqn"),
        (["--seed", "-1"], "--seed"),
        (["--seed", "1.5"], "--seed"),
        (["--seed", "9" * 30], "whole number"),
        (["--prior", "Normal(0, 1)"], "has no name"),
        (["--prior", "effects=Normal(0, 1)"], "no prior called 'effects'"),
        (["--prior", "effect=Cauchy(1)"], "Cannot read the prior"),
        (["--formula", "memory ~ depth"], "--factor or --slope"),
        (["--interval", "nan"], "50 to 99.9"),
        (["--rope", "-1"], "above zero"),
        (["--along", "age"], "no covariate 'age'"),
        (["--out", ""], "empty"),
    ],
)
@pytest.mark.parametrize("command", ["fit", "report"])
def test_a_bad_option_is_refused_before_sampling(arguments, no_sampling, tmp_path, command, options, cause):
    assert cause in run(command, *arguments("one cell"), "--out", tmp_path / "out", *options, code=2).stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("fit", "effects.csv"),
        ("compare", "comparison.csv"),
        ("subgroups", "verdict.json"),
        ("report", "html/mine.html"),
    ],
)
def test_a_users_file_is_refused_before_sampling(arguments, no_sampling, tmp_path, command, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    assert "not overwritten" in run(command, *arguments("one cell"), "--out", tmp_path, code=2).stderr
    assert (tmp_path / name).read_text() == "mine"


def test_help_loads_nothing_heavy():
    code = (
        "import sys; from oldnew.cli import main\n"
        "for name in main.commands: main([name, '--help'], standalone_mode=False)\n"
        "sys.exit(bool({'pandas', 'numpy', 'pymc', 'jax', 'arviz'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", code], check=True, stdout=subprocess.DEVNULL)
