import numpy as np
import pytest
from scipy.special import expit

from oldnew.results.participants import mean_reliability, participant_estimates, reliability
from tests.experiments import task_of
from tests.unsampled import written_fit


def normal_posterior(error_sd, seed=1):
    """True values from N(0, 1), each observed once with this error; and draws of the exact posterior."""
    rng = np.random.default_rng(seed)
    truth = rng.normal(size=len(error_sd))
    kept = 1 / (1 + error_sd**2)
    draws = rng.normal(kept * rng.normal(truth, error_sd), np.sqrt(1 - kept), (2, 300, len(truth)))
    return truth, draws[..., None]


def test_each_reliability_is_the_normal_models_shrinkage():
    error_sd = np.tile([0.3, 1.0, 3.0], 1500)
    found = reliability(normal_posterior(error_sd)[1]).reshape(-1, 3).mean(axis=0)
    np.testing.assert_allclose(found, 1 / (1 + error_sd[:3] ** 2), atol=0.025)


def test_the_mean_is_the_squared_correlation_with_the_truth():
    truth, draws = normal_posterior(np.tile([0.5, 2.0], 2500))
    correlation = np.corrcoef(truth, draws.mean(axis=(0, 1, 3)))[0, 1]
    assert reliability(draws).mean() == pytest.approx(correlation**2, abs=0.025)


def test_neither_groups_nor_an_uncertain_mean_change_it():
    draws = normal_posterior(np.ones(40))[1]
    groups = np.array(["b", "a"] * 20)
    shifted = draws + 10 * (groups == "a")[:, None] + np.random.default_rng(2).normal(size=(2, 300, 1, 1))
    np.testing.assert_allclose(reliability(shifted, groups), reliability(draws, groups))
    assert reliability(shifted).mean() > 0.95 > 0.7 > reliability(draws, groups).mean()


def test_estimates_carry_the_right_labels(small_fit):
    table = participant_estimates(small_fit)
    person = small_fit.counts.participants.index[30]
    own = table[table["participant"] == person].set_index(["quantity", "phase", "condition"]).sort_index()
    weights = small_fit.participants["weights"].sel(participant=person)
    effect = weights.sel(weight="CS+ vs CS-, conditioning")
    row = own.loc["condition_effect", "conditioning", "CS+"]
    assert row["mean"] == pytest.approx(effect.mean().item(), abs=1e-5)
    assert ((row["lower"] <= effect) & (effect <= row["upper"])).mean() == pytest.approx(0.89, abs=0.01)
    overall = expit(weights.sel(weight="memory")).mean().item()
    assert own.loc["overall_recognition", "", ""]["mean"] == pytest.approx(overall, abs=1e-5)
    by_quantity = mean_reliability(table, small_fit.counts.design).groupby("quantity")["reliability"].mean()
    assert (
        0
        < by_quantity["condition_effect"]
        < by_quantity["recognition"]
        < by_quantity["overall_recognition"]
        < 1
    )


def test_each_persons_effects_and_levels_stand_beside_their_own_labels():
    task = task_of("two factors between")
    weights = np.outer(np.arange(16), [0.1, 0.01, -0.1, 0])
    table = participant_estimates(written_fit(task, error=0, weights=weights)).query("participant == 'p006'")
    assert set(zip(table["group"], table["sex"], strict=True)) == {("drug, f", "f")}
    means = table.set_index(["quantity", "depth"])["mean"]
    assert means["depth_effect", "deep"] == pytest.approx(0.06)
    assert means["recognition", "deep"] == pytest.approx(expit(0.63))
    assert means["guessing", "shallow"] == pytest.approx(expit(-0.6))


def test_a_weight_that_does_not_vary_has_no_reliability():
    fit = written_fit(task_of("weights that do not vary"))
    missing = fit.reliability().groupby("quantity")["reliability"].count() == 0
    assert set(missing.index[missing]) == {"guessing", "depth_effect"}
