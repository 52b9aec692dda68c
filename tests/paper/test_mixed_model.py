import jax
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy.stats import binom, halfnorm, norm

from oldnew.models.estimates import PAPER_DESIGN
from paper.analyses.mixed_model import (
    COUNTS_FORMULA,
    TERMS,
    TRIALS_FORMULA,
    MixedFit,
    build_mixed_model,
    summarise_mixed,
    with_predictors,
)
from paper.analyses.mixed_pilot import Pilot, standardise
from paper.edition import ROOT

COLUMNS = TERMS.split(" + ")


def test_coefficients_turn_back_into_the_sensitivities_that_made_them():
    sensitivity, criterion = np.array([[1.0, 0.8, 0.5], [1.1, 1.4, 0.7]]), np.array([0.6, 0.9])
    probits = np.concatenate([(sensitivity - criterion[:, None]).ravel(), -criterion])
    cells = with_predictors(PAPER_DESIGN.cells.assign(category="", Intercept=1.0))
    coefficients = pd.Series(
        np.linalg.solve(cells[["Intercept", *COLUMNS]], probits), ["Intercept", *COLUMNS]
    )
    coefficients["1|participant"] = 0.3
    draws = xr.DataArray(coefficients.rename_axis("term")).expand_dims(chain=2, draw=10)

    means = summarise_mixed(MixedFit(draws, None)).groupby("quantity")["mean"].agg(list)

    assert means["sensitivity"] == pytest.approx(sensitivity.T.ravel())
    assert means["criterion"] == pytest.approx(criterion)
    assert means["condition_effect"] == pytest.approx([0.1, 0.6, 0.2])
    assert means["sd"] == pytest.approx([0.3])
    # The chapter's table says that these coefficients are the effects.
    assert coefficients[["threat_pre", "threat_during", "threat_post"]].tolist() == pytest.approx(
        [0.1, 0.6, 0.2]
    )


def test_the_sampled_density_is_the_probit_mixed_model(small_counts):
    """Against SciPy, so this also fails if Bambi builds something other than the formula says."""
    counts = small_counts.select([0, 1, 2, 45, 46, 47])
    cells = with_predictors(counts.table())
    pilot, density, _ = standardise(build_mixed_model(COUNTS_FORMULA, counts.table()))
    z = cells.assign(one=1.0)[["one", *COLUMNS]].to_numpy()
    study = np.where(cells["study"] == "1", 1.0, -1.0)
    x = np.column_stack([z, cells["tools"], cells["old"] * cells["tools"], study, cells["old"] * study])
    who = pd.factorize(cells["participant"], sort=True)[0]

    def truth(position):
        fixed, log_sd, random, log_jacobian = map(np.asarray, pilot.effects(position))
        own = random.reshape(len(log_sd), -1).T
        chance = norm.cdf(x @ fixed + (z * own[who]).sum(axis=1))
        return (
            binom.logpmf(cells["n_old"], cells["n_trials"], chance).sum()
            + norm.logpdf(fixed).sum()
            + (halfnorm.logpdf(np.exp(log_sd), scale=0.5) + log_sd).sum()
            + norm.logpdf(own, scale=np.exp(log_sd)).sum()
            + log_jacobian
        )

    positions, density = np.random.default_rng(1).normal(size=(3, pilot.size)), jax.jit(density)
    assert [float(density(at)) for at in positions] == pytest.approx(list(map(truth, positions)), abs=1e-3)


def test_the_jacobian_is_right_for_any_pilot():
    rng, term = np.random.default_rng(1), np.array([0, 0, 1, 1, 1])
    shapes = [2, (2, 2), 5, (5, 2), 5, 2, 2]
    pilot = Pilot(*(rng.uniform(0.2, 2, shape) for shape in shapes), term)

    @jax.jit
    def gap(position):
        slopes = jax.jacfwd(lambda at: jax.numpy.concatenate(pilot.effects(at)[:3]))(position)
        return jax.numpy.linalg.slogdet(slopes)[1] - pilot.effects(position)[3]

    assert np.ptp([gap(position) for position in rng.normal(size=(4, pilot.size))]) < 1e-9


def test_the_chapter_shows_the_formulas_that_are_fitted():
    chapter = " ".join((ROOT / "book/beyond/mixed-model.md").read_text().split())
    shared = COUNTS_FORMULA.split(" ~ ")[1]
    assert f"```text {COUNTS_FORMULA} ```" in chapter
    assert f"```text{TRIALS_FORMULA.split(shared)[1]} ```" in chapter
