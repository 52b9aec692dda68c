"""The how-to's likelihood, added as written, gives its closed form in every population and goes through to a report."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

import oldnew
from oldnew.data.design import Design
from oldnew.data.plan import plan_counts
from oldnew.inference.prediction import prior_predictive
from oldnew.models import likelihoods
from oldnew.models.model import Model

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "how-to" / "add-a-likelihood.md").read_text()
ADDED = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]
NARROW = {
    "memory_mean": "Normal(1.5, 0.001)",
    "bias_mean": "Normal(0.5, 0.001)",
    "participant_sd": "HalfNormal(0.001)",
    "amplitude": "HalfNormal(0.001)",
}


@pytest.mark.parametrize("population", ["normal", "unimodal", "mixture", "gp"])
def test_it_combines_with(population, monkeypatch):
    monkeypatch.setitem(likelihoods.LIKELIHOODS, "uvsd", None)
    exec(ADDED, dict(vars(likelihoods)))
    plan = plan_counts(Design(), 10, trials=1000)
    covariates = pd.DataFrame({"x": range(10)}) if population == "gp" else None
    model = Model.preset(likelihood="uvsd", population=population, priors=NARROW)
    rates = (
        prior_predictive(model, plan, draws=10, covariates=covariates).mean(("sample", "participant")) / 1000
    )
    np.testing.assert_allclose(rates, norm.cdf([1 / 1.25, -0.5]), atol=0.006)


@pytest.mark.slow
@pytest.mark.timeout(1800)
def test_its_commands_run_in_a_copy_of_the_package(tmp_path):
    package = shutil.copytree(ROOT / "analysis" / "oldnew", tmp_path / "oldnew")
    with (package / "models" / "likelihoods.py").open("a") as source:
        source.write(f"\n\n{ADDED}")
    folder = shutil.copytree(ROOT / "examples" / "tutorial", tmp_path / "tutorial")
    printed = {
        command.split()[0]: subprocess.check_output(
            [sys.executable, "-c", "from oldnew.cli import main; main()", *shlex.split(command)],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(tmp_path)},
            text=True,
        )
        for command in re.findall(r"^\$ oldnew (.*)", PAGE, re.MULTILINE)
    }
    assert "UVSD" in printed["compare"]
    report = folder / "report"
    assert "unequal-variance" in (report / "html" / "index.html").read_text()
    assert (report / "report.pdf").is_file()
    assert list(json.loads((report / "analysis.json").read_text())["curves"]) == ["sleep"]
    models = json.loads((report / "verdict.json").read_text())["models"]
    assert any(row["converged"] for row in models if row["model"].startswith("two groups"))

    # The same hit and false-alarm rates need d' - criterion to be 1.25 times as large.
    ours, equal = (
        pd.read_csv(report / "summary.csv"),
        oldnew.fit(folder / "counts.csv", model="sdt").summary(),
    )
    means = [table.groupby("quantity")["mean"].mean() for table in (ours, equal)]
    above = [mean["sensitivity"] - mean["criterion"] for mean in means]
    assert above[0] == pytest.approx(1.25 * above[1], rel=0.05)
