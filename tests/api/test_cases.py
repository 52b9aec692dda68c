"""Ordinary experiments whose truth is known give it under the default settings."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit, logit

import oldnew
from oldnew.inference.runner import Runner
from oldnew.inference.task import Sampling
from oldnew.reporting import steps
from oldnew.reporting.result import Result
from oldnew.results.estimates import estimate
from oldnew.results.other_scale import on_other_scale
from tests.experiments import CASES, CONDITION, DELAY, DEPTH, by, task_for, trials

A_B = {"conditions": ["A", "B"], "depth": "draft"}


def effects_on_memory(fit, **rules):
    return fit.effects(**rules).query("parameter == 'memory'").set_index("term")


def covers(rows, truth):
    return bool(np.all((rows["lower"] < truth) & (truth < rows["upper"])))


def test_a_shift_of_guessing_is_no_effect_on_recognition():
    fit = oldnew.fit(CASES / "bias-only.csv", phases=["pre", "conditioning", "post"], **A_B)
    summary = fit.summary(interval=99).set_index("quantity")
    assert covers(summary.loc["recognition"], 0.5) and covers(summary.loc["condition_effect"], 0)
    assert effects_on_memory(fit).loc["condition", "pr_rope"] > 0.95
    assert summary.loc["bias_effect", ["decision", "higher_means"]].tolist() == [
        "clear",
        'more "old" answers',
    ]
    assert summary.loc["bias_effect", "mean"] > 0


@pytest.mark.parametrize("model", ["2ht", "sdt"])
def test_a_shift_of_the_criterion_leaves_the_effect_on_memory_to_the_model(model):
    fit = oldnew.fit(CASES / "criterion-shift.csv", model=model, **A_B)
    assert effects_on_memory(fit).loc["condition", "decision"] == "depends on the model"
    assert ("more" if fit.effects()["mean"].iloc[-1] > 0 else "fewer") in fit.effects()["higher_means"].iloc[
        -1
    ]
    if model == "2ht":
        d_prime = estimate(np.diff(on_other_scale(fit.structure, fit.parameters()))).iloc[0]
        # From a separate implementation.
        assert d_prime[["mean", "lower", "upper"]].tolist() == pytest.approx([0.04, -0.02, 0.11], abs=0.025)


@pytest.fixture
def compared(monkeypatch, one_process):
    """The fits of a comparison, by label, and its table."""

    def compare(name):
        fits, rank = [], steps.compare_models
        monkeypatch.setattr(steps, "compare_models", lambda *given: fits.extend(given[0]) or rank(*given))
        table = oldnew.compare(CASES / name, **A_B).table.set_index("model")
        assert table["converged"].all() and not table["unreliable"].any()
        return {fit.model.label: fit for fit in fits}, table

    return compare


def test_unbiased_detection_does_not_count_against_sdt(compared):
    assert not compared("unbiased-detection.csv")[1].loc["SDT", "clearly_worse"]


def test_memory_that_goes_with_guessing_does_not_count_against_the_2ht(compared):
    fits, table = compared("memory-with-bias.csv")
    assert not table.loc["2HT", "clearly_worse"]
    correlation = fits["2HT"].posterior["correlation"].sel(weight="memory", other_weight="bias")
    # By quadrature this sample's likelihood peaks at 0.78, and under the LKJ prior its mean is 0.69.
    assert correlation.mean() == pytest.approx(0.69, abs=0.03)


def test_the_interval_allows_for_the_sampling_of_items():
    """These items differ by chance by 2.2 standard errors, so the right interval still excludes zero, if barely."""
    row = effects_on_memory(oldnew.fit(CASES / "nested-items.csv", **A_B)).loc["condition"]
    table = pd.read_csv(CASES / "nested-items.csv")
    items = (table["response"] == "old").groupby([table["condition"], table["status"], table["item"]]).mean()
    cells = items.groupby(["condition", "status"])
    corrected = cells.mean().xs("old", level="status") - cells.mean().xs("new", level="status")
    error = np.sqrt(
        ((cells.sem() ** 2).groupby("condition").sum() / (corrected * (1 - corrected)) ** 2).sum()
    )
    assert row["mean"] == pytest.approx(np.diff(logit(corrected)).item(), abs=error / 2)
    assert (row["upper"] - row["lower"]) / 2 == pytest.approx(stats.norm.ppf(0.945) * error, rel=0.25)


def test_ratings_give_the_old_items_mean_and_sd_and_no_effect_on_memory():
    fit = oldnew.fit(CASES / "ratings.csv", **A_B)
    summary = fit.summary().set_index("quantity")
    assert covers(summary.loc["sensitivity"], 1.5) and covers(summary.loc["old_sd"], 1.3)
    assert covers(summary.loc["auc"], stats.norm.cdf(1.5 / np.hypot(1, 1.3)))
    assert fit.effects()["decision"].tolist() == ["negligible", "clear"]
    assert summary.loc["bias_effect", "upper"] < 0 and fit.goodness_of_fit().acceptable


def test_a_factorial_design_gives_its_effects_and_its_slope():
    fit = oldnew.fit(CASES / "factorial.csv", model="sdt", factors=DEPTH | DELAY, slope="age", depth="draft")
    rows = effects_on_memory(fit, interval=99).loc[["depth", "delay", "depth:delay", "age"]]
    assert covers(rows, [0.5, -0.3, 0.4, -0.01])
    # The sample's own differences in d' are 0.548 and 0.300.
    assert rows.loc[["depth", "depth:delay"], "mean"].tolist() == pytest.approx([0.548, 0.300], abs=0.02)


def null_experiment(seed, n_phases, item_sd):
    """The 2HT, with the same memory in both conditions and more guessing in the second."""
    rng = np.random.default_rng([seed, n_phases])
    phases = {"phase": [f"phase {number}" for number in range(n_phases)]}
    table = trials(32, 24, within=CONDITION, shared=phases, seed=seed)
    table["own"] = table["participant"] + table["condition"]
    detect = expit(
        rng.uniform(-0.7, 0.7)
        + by(table, "participant", rng, 0.6)
        + by(table, "own", rng, 0.15)
        + by(table, "item", rng, item_sd)
    )
    guess = expit(
        -1 + rng.uniform(0.5, 1.2) * (table["condition"] == "b") + by(table, "participant", rng, 0.5)
    )
    old = np.where(rng.random(len(table)) < detect, table["status"] == "old", rng.random(len(table)) < guess)
    table = table.assign(response=np.where(old, "old", "new")).drop(columns=[] if item_sd else "item")
    return task_for(table, factors=CONDITION | phases).sampled(Sampling.replicate(seed=seed))


@pytest.mark.slow
@pytest.mark.timeout(3600)
@pytest.mark.parametrize(("n_phases", "item_sd"), [(2, 0), (3, 0), (1, 0.6)])
def test_intervals_cover_a_null_effect_at_their_nominal_rate(n_phases, item_sd):
    fits = Runner(progress=False).run([null_experiment(seed, n_phases, item_sd) for seed in range(40)])
    covered = sum(covers(effects_on_memory(Result.of(fit)).loc["condition"], 0) for fit in fits)
    print("covered", n_phases, item_sd, covered)
    assert covered >= stats.binom.ppf(0.005, 40, 0.89)
