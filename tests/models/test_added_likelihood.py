"""The how-to's likelihood, added as written, gives its closed form in every population and goes through to a report."""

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
from oldnew.inference.task import Task
from oldnew.models.families import FAMILIES
from oldnew.models.model import Model
from tests.experiments import KINDS

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "how-to" / "add-a-likelihood.md").read_text("utf-8")
ADDED = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]
NARROW = {
    "memory_mean": "Normal(1.5, 0.001)",
    "bias_mean": "Normal(-0.25, 0.001)",
    "participant_sd": "HalfNormal(0.001)",
    "amplitude": "HalfNormal(0.001)",
}


@pytest.fixture
def added(monkeypatch):
    monkeypatch.setitem(FAMILIES, "wider-old", None)
    exec(ADDED, names := {"FAMILIES": FAMILIES})
    return names["wider_old"]


@pytest.mark.parametrize("population", ["normal", "mixture", "gp"])
def test_it_combines_with(population, added):
    plan = plan_counts(Design(), 10, trials=1000)
    covariates = pd.DataFrame({"x": range(10)}, plan.participants.index) if population == "gp" else None
    model = Model.preset(likelihood="wider-old", population=population, priors=NARROW)
    expected = prior_predictive(Task(model, plan, covariates=covariates), draws=10).expected
    np.testing.assert_allclose(
        expected[..., 1].mean(axis=(0, 1)) / 1000, norm.cdf([1 / 1.25, -0.5]), atol=0.001
    )


def test_its_fit_opens_without_it_and_then_cannot_predict(added, rough_fits, tmp_path):
    fit = oldnew.fit(KINDS["one cell"][0], model="wider-old", out=tmp_path)
    assert oldnew.load(tmp_path).model.family.methods.startswith("Old items' strengths had 1.25 times")
    del FAMILIES["wider-old"]
    opened = oldnew.load(tmp_path)
    pd.testing.assert_frame_equal(opened.summary().loc[:, :"decision"], fit.summary().loc[:, :"decision"])
    with pytest.raises(oldnew.InputError, match="Add it under the name 'wider-old'"):
        opened.goodness_of_fit()


def test_after_the_upgrade_step_a_fit_of_the_earlier_example_predicts_its_data(added, monkeypatch):
    monkeypatch.setitem(FAMILIES, "uvsd-old-new", FAMILIES["sdt-from-new"].variant("UVSD", added))
    fit = oldnew.load(ROOT / "tests" / "stored" / "format-1" / "added-likelihood.nc")
    assert fit.model.family is FAMILIES["uvsd-old-new"]
    assert fit.goodness_of_fit().acceptable


@pytest.mark.slow
@pytest.mark.timeout(1800)
def test_its_commands_run_in_a_copy_of_the_package(tmp_path):
    package = shutil.copytree(ROOT / "analysis" / "oldnew", tmp_path / "oldnew")
    with (package / "models" / "families" / "__init__.py").open("a", encoding="utf-8") as source:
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
    assert "Wider old" in printed["compare"]
    assert "Verdict" in printed["subgroups"]
    report = folder / "report"
    assert "1.25 times the SD" in (report / "html" / "index.html").read_text("utf-8")
    assert (report / "report.pdf").is_file()

    # The same hit rate needs the old items' mean to lie 1.25 times as far above the criterion.
    tables = pd.read_csv(report / "summary.csv"), oldnew.fit(folder / "counts.csv", model="sdt").summary()
    means = [table.groupby("quantity")["mean"].mean() for table in tables]
    above = [mean["sensitivity"] / 2 - mean["criterion"] for mean in means]
    assert above[0] == pytest.approx(1.25 * above[1], rel=0.05)
