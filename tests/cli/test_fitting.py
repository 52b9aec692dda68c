"""The commands that sample, on one small data set with labels that would run if they could."""

import functools
import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.special import expit

import oldnew
from oldnew.cli import main
from oldnew.inference.runner import Runner
from oldnew.results.subgroups.evidence import Evidence

GROUPS = ["=1+1 $\\x$ nan", "<b>*b*</b> {glue}`x` #[@c]"]
RECOGNITION, GUESSING = (0.3, 0.6), 0.3
ORDER = ["--groups", ",".join(GROUPS), "--depth", "draft"]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """One phase, one condition, and two groups of eight."""
    rng, group = np.random.default_rng(1), np.arange(16) % 2
    recognise = expit(rng.normal(np.log(np.divide(RECOGNITION, np.subtract(1, RECOGNITION)))[group], 0.3))
    guess = expit(rng.normal(np.log(GUESSING / (1 - GUESSING)), 0.3, 16))
    people = pd.DataFrame({"participant": [f"@p{n}" for n in range(16)], "group": np.array(GROUPS)[group]})
    rates = {"old": recognise + (1 - recognise) * guess, "new": (1 - recognise) * guess}
    rows = [
        people.assign(status=name, n_old=rng.binomial(80, rate), n_trials=80) for name, rate in rates.items()
    ]
    folder = tmp_path_factory.mktemp("data")
    pd.concat(rows).to_csv(folder / "counts.csv", index=False)
    people[["participant"]].assign(**{"$age_": rng.normal(size=16), "sex": group}).to_csv(
        folder / "people.csv", index=False
    )
    return folder / "counts.csv"


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    """The commands share their fits, and one process's compilations."""
    shared = functools.partial(Runner, cache=tmp_path_factory.mktemp("fits"), workers=1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("oldnew.api.fitting.Runner", shared)
        yield shared(progress=False)


@pytest.fixture
def no_sampling(monkeypatch):
    monkeypatch.setattr(Runner, "stream", lambda *_, **__: pytest.fail("It began to sample."))


def run(*arguments, code=0):
    done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == code, done.output
    return done


def spoil(monkeypatch, which):
    """Make the fits that `which` picks fail their diagnostics."""
    run_all = Runner.run

    def spoilt(self, tasks, **options):
        fits = run_all(self, tasks, **options)
        return [
            replace(fit, diagnostics=replace(fit.diagnostics, r_hat=1.5)) if which(fit.model) else fit
            for fit in fits
        ]

    monkeypatch.setattr(Runner, "run", spoilt)


def test_fit_recovers_the_truth_and_writes_its_files(data, runner, tmp_path):
    done = run("fit", data, *ORDER, "--out", tmp_path)
    assert GROUPS[1] in done.stdout
    header = "quantity,group,phase,condition,mean,lower,upper,pr_rope,mcse,ess,r_hat\n"
    assert (tmp_path / "summary.csv").read_text().startswith(header)
    summary = oldnew.load(tmp_path).summary()
    np.testing.assert_allclose(pd.read_csv(tmp_path / "summary.csv")["mean"], summary["mean"])
    means = summary.set_index(["quantity", "group"])["mean"]
    assert [means["recognition", group] for group in GROUPS] == pytest.approx(RECOGNITION, abs=0.08)
    assert means["guessing", ""] == pytest.approx(GUESSING, abs=0.06)
    people = pd.read_csv(tmp_path / "participants.csv")
    assert people["participant"].nunique() == 16
    assert ((people["lower"] < people["mean"]) & (people["mean"] < people["upper"])).all()


def test_a_mixture_never_comes_without_its_verdict(data, runner, tmp_path, monkeypatch):
    run("subgroups", data, *ORDER, "--out", tmp_path)
    verdict = json.loads((tmp_path / "verdict.json").read_text())["verdict"]
    mixture = oldnew.load(tmp_path / "mixture.nc")
    assert verdict in repr(mixture)
    for table in (mixture.summary(), mixture.by_participant(), pd.read_csv(tmp_path / "mixture.csv")):
        assert set(table["verdict"]) == {verdict}

    monkeypatch.setattr(Evidence, "verdict", "two groups")
    printed = run("subgroups", data, *ORDER, "--out", tmp_path).stdout
    assert "Share" in printed
    assert "Verdict: two groups" in printed
    membership = pd.read_csv(tmp_path / "membership.csv")
    np.testing.assert_allclose(membership.groupby("participant")["probability"].sum(), np.ones(16))


@pytest.mark.parametrize("command", ["fit", "report"])
def test_an_unconverged_fit_writes_nothing(data, runner, tmp_path, monkeypatch, command):
    spoil(monkeypatch, lambda model: True)
    done = run(command, data, *ORDER, "--out", tmp_path / "out", code=1)
    assert "did not converge" in done.stderr
    assert not done.stdout
    assert not list(tmp_path.iterdir())


def test_an_interruption_ends_quietly(data, tmp_path, monkeypatch):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(Runner, "run", interrupted)
    assert "Aborted" in run("report", data, *ORDER, "--out", tmp_path / "out", code=1).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--model", "3ht"], "Choose from: 2ht"),
        (["--seed", "-1"], "--seed"),
        (["--seed", "1.5"], "--seed"),
        (["--seed", "9" * 30], "whole number"),
        (["--prior", "Normal(0, 1)"], "has no name"),
        (["--prior", "effects=Normal(0, 1)"], "no prior called 'effects'"),
        (["--prior", "effect=Cauchy(1)"], "Cannot read the prior"),
        (["--along", "age"], "no covariate 'age'"),
        (["--out", ""], "empty"),
    ],
)
@pytest.mark.parametrize("command", ["fit", "report"])
def test_a_bad_option_is_refused_before_sampling(data, no_sampling, tmp_path, command, options, cause):
    assert cause in run(command, data, *ORDER, "--out", tmp_path / "out", *options, code=2).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("fit", "summary.csv"),
        ("compare", "comparison.csv"),
        ("subgroups", "verdict.json"),
        ("report", "html/mine.html"),
    ],
)
def test_a_users_file_is_refused_before_sampling(data, no_sampling, tmp_path, command, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    assert "not overwritten" in run(command, data, *ORDER, "--out", tmp_path, code=2).stderr
    assert (tmp_path / name).read_text() == "mine"


def test_help_loads_nothing_heavy():
    code = (
        "import sys; from oldnew.cli import main\n"
        "for name in main.commands: main([name, '--help'], standalone_mode=False)\n"
        "sys.exit(bool({'pandas', 'numpy', 'pymc', 'jax', 'arviz'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", code], check=True, stdout=subprocess.DEVNULL)
