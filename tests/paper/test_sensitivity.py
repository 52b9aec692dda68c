from dataclasses import replace

import numpy as np
import pytest
import xarray as xr
from scipy import stats

from oldnew.errors import InputError
from oldnew.models.priors import FAMILIES, POSITIVE, Distribution, parse
from paper.analyses.sensitivity import log_density, log_priors, power_scale


def labelled(values):
    return xr.DataArray(values, {"quantity": ["x"]}, ("chain", "draw", "quantity"))


@pytest.mark.parametrize("power", [0.5, 2])
def test_it_matches_the_conjugate_posterior_of_a_poisson_rate(power):
    # Gamma(5, 10) to a power is Gamma(4 power + 1, 10 power). The data are 30 events in 20 units of time.
    draws = np.random.default_rng(1).gamma(5 + 30, 1 / (10 + 20), (4, 10_000, 1))
    table = power_scale(labelled(draws), {"rate": log_density(parse("Gamma(5, 10)"), draws)}, powers=[power])
    exact = (4 * power + 1 + 30) / (10 * power + 20)
    assert table["mean"].to_numpy() == pytest.approx(exact, abs=0.01)
    assert table["shift"].to_numpy() == pytest.approx((exact - 35 / 30) / (35**0.5 / 30), abs=0.05)


def test_a_flat_prior_moves_nothing_and_all_priors_add_up():
    draws = np.random.default_rng(1).normal(1, 0.5, (4, 500, 1))
    priors = {"flat": np.zeros((4, 500)), "normal": log_density(parse("Normal(0, 1)"), draws)}
    shift = power_scale(labelled(draws), priors, powers=[2]).set_index("prior")["shift"]
    assert shift["flat"] == pytest.approx(0, abs=1e-9)
    assert shift["all"] == shift["normal"] < -0.2


def test_weights_that_cannot_be_trusted_give_no_number():
    draws = np.random.default_rng(1).normal(size=(4, 1000, 1))
    table = power_scale(labelled(draws), {"far": log_density(parse("Normal(9, 1)"), draws)}, powers=[2])
    assert (table["pareto_k"] > 0.7).all()
    assert table[["mean", "shift"]].isna().all(axis=None)


@pytest.mark.parametrize("family", ["Normal", *POSITIVE])
def test_densities_are_those_that_the_model_uses(family):
    import pymc as pm
    from pytensor.compile.mode import Mode

    arguments = dict(zip(FAMILIES[family], [0.3, 2.5], strict=False))
    values = np.array([0.4, 0.9, 2.2])
    theirs = pm.logp(getattr(pm, family).dist(**arguments), values).eval(mode=Mode("py", None))
    assert np.diff(log_density(Distribution(family, arguments), values[:, None])) == pytest.approx(
        np.diff(theirs)
    )


def test_every_parameter_counts_once_under_its_own_prior(small_fit):
    draws = small_fit.parameters()
    centres = np.array([-0.5, 0, 0, 0, 0, 0, -0.8, 0])
    by_hand = (
        stats.norm(centres).logpdf(draws["mean"][:, :, 0]).sum(axis=-1)
        + stats.norm.logpdf(draws["category_effect"]).sum(axis=-1)
        + (4 * np.log(draws["sd"]) - 10 * draws["sd"]).sum(axis=-1)
        + np.log(
            np.linalg.det(draws["correlation"][..., :6, :6]) * (1 - draws["correlation"][..., 6, 7] ** 2)
        )
    )
    assert np.ptp(sum(log_priors(small_fit).values()) - by_hand) < 1e-8


def test_a_population_whose_priors_it_does_not_know_is_refused(small_fit):
    task = replace(small_fit.task, model=replace(small_fit.model, population="unimodal"))
    with pytest.raises(InputError, match="refit"):
        log_priors(replace(small_fit, task=task))
