"""The command, with the real sampler, on a small data set with labels that would run if they could."""

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.special import expit

import oldnew
from oldnew.cli import main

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
    return folder / "counts.csv"


def test_fit_recovers_the_truth_and_writes_its_files(data, tmp_path):
    done = CliRunner().invoke(
        main, ["fit", str(data), *ORDER, "--out", str(tmp_path)], catch_exceptions=False
    )
    assert GROUPS[1] in done.stdout
    summary = oldnew.load(tmp_path).summary()
    np.testing.assert_allclose(pd.read_csv(tmp_path / "summary.csv")["mean"], summary["mean"])
    means = summary.set_index(["quantity", "group"])["mean"]
    assert [means["recognition", group] for group in GROUPS] == pytest.approx(RECOGNITION, abs=0.08)
    assert means["guessing", ""] == pytest.approx(GUESSING, abs=0.06)
    people = pd.read_csv(tmp_path / "participants.csv")
    assert people["participant"].nunique() == 16
    assert ((people["lower"] < people["mean"]) & (people["mean"] < people["upper"])).all()
