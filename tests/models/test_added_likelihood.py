"""The how-to's likelihood, added as written, gives its closed form in every population."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from oldnew.data.design import Design
from oldnew.data.plan import plan_counts
from oldnew.inference.prediction import prior_predictive
from oldnew.models import likelihoods
from oldnew.models.model import Model

PAGE = Path(__file__).parents[2] / "docs" / "how-to" / "add-a-likelihood.md"
NARROW = {
    "memory_mean": "Normal(1.5, 0.001)",
    "bias_mean": "Normal(0.5, 0.001)",
    "participant_sd": "HalfNormal(0.001)",
    "amplitude": "HalfNormal(0.001)",
}


@pytest.mark.parametrize("population", ["normal", "unimodal", "mixture", "gp"])
def test_it_combines_with(population, monkeypatch):
    monkeypatch.setitem(likelihoods.LIKELIHOODS, "uvsd", None)
    exec(re.search(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL)[1], dict(vars(likelihoods)))
    plan = plan_counts(Design(), 10, trials=1000)
    covariates = pd.DataFrame({"x": range(10)}) if population == "gp" else None
    model = Model.preset(likelihood="uvsd", population=population, priors=NARROW)
    rates = (
        prior_predictive(model, plan, draws=10, covariates=covariates).mean(("sample", "participant")) / 1000
    )
    np.testing.assert_allclose(rates, norm.cdf([1 / 1.25, -0.5]), atol=0.006)
