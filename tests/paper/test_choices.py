from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from oldnew.paper import choices, headlines, liking

from oldnew.data.plan import plan_counts
from oldnew.inference.fit import Fit
from oldnew.models.estimates import PAPER_CATEGORIES, PAPER_DESIGN, paper_parameters
from oldnew.results.summary import summarise
from paper.analyses.prior_scaling import prior_sensitivity, sensitivity_table
from paper.analyses.robustness import AFTER, Headlines
from paper.data.source import Source
from paper.edition import Edition

EFFECTS = slice(3, 6)


class FixedRates(Edition):
    def learning_rates(self, missed="wrong"):
        people = self.counts.participants.index
        return pd.Series(np.linspace(0.1, 0.4 if missed == "wrong" else 0.5, len(people)), people)


@pytest.fixture(scope="module")
def edition():
    return FixedRates(Source(None, "simulated"), "draft", 1, runner=None)


@pytest.fixture(scope="module")
def found(edition, small_fit):
    """Two real fits, the second with every condition effect raised by 1. All the others fail."""
    failed = replace(small_fit, diagnostics=replace(small_fit.diagnostics, r_hat=1.5))
    posterior = small_fit.posterior.copy(deep=True)
    posterior["mean"][..., EFFECTS] += 1
    raised = Fit(small_fit.task, small_fit.diagnostics, {"posterior": posterior}, {})
    fits = {
        (choices.ONE_POPULATION, choices.REPRODUCED): small_fit,
        (choices.ONE_POPULATION, choices.MEAN_RULE): raised,
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(FixedRates, "run", lambda self, tasks: {key: fits.get(key, failed) for key in tasks})
        return Headlines(headlines.headline_table(edition))


def test_each_setting_changes_one_thing(edition):
    tasks = choices.choice_tasks(edition)
    for (analysis, setting), task in tasks.items():
        paper = tasks[analysis, choices.REPRODUCED]
        changed = [
            task.model != paper.model,
            not np.array_equal(task.counts.n_old, paper.counts.n_old),
            task.held_out != (),
            task.covariates is not None and not task.covariates.equals(paper.covariates),
        ]
        assert sum(changed) == (setting != choices.REPRODUCED), setting
    task = tasks[choices.ONE_POPULATION, choices.without("2")]
    assert task.counts.select(task.included).studies == ("1", "3", "4")


def test_the_headlines_are_the_fits_own_odds_ratios_and_shifts_are_in_its_sds(found, small_fit):
    summary = summarise(small_fit).set_index(["quantity", "phase"]).sort_index()
    paper, raised = found.table[found.table["quantity"] == AFTER].to_dict("records")
    assert paper["upper"] == pytest.approx(summary.loc[("odds_ratio", AFTER), "upper"].item())
    assert raised["mean"] == pytest.approx(paper["mean"] * np.e)
    assert raised["shift"] == pytest.approx(1 / summary.loc[("condition_effect", AFTER), "sd"].item())
    assert raised["reading"] == "clear and positive"
    assert found.changes()["Estimate"].tolist() == [
        f"CS+ effect {when}" for when in ("before", "during", "after")
    ]
    assert not found.steady("pre-conditioning")


def test_a_fit_that_did_not_converge_is_reported_as_that(found):
    failed = found.table[found.table["problem"] != ""]
    assert failed[["mean", "lower", "upper", "shift"]].isna().all(axis=None)
    assert "did not converge" in found.text(choices.SUBGROUPS, choices.FULL_COVARIANCE, headlines.SHARE)
    assert [text.get_text() for text in found.figure().texts] == ["did not converge"] * len(failed)


def test_stronger_priors_pull_the_odds_ratio_towards_one(small_fit):
    failed = replace(small_fit, diagnostics=replace(small_fit.diagnostics, r_hat=1.5))
    scaled = prior_sensitivity({choices.ONE_POPULATION: small_fit, choices.SUBGROUPS: failed})
    weaker, stronger = scaled.query("prior == 'effect' and quantity == 'CS+ effect during'").to_dict(
        "records"
    )
    assert 1 < stronger["mean"] < stronger["unscaled"] < weaker["mean"]
    assert len(sensitivity_table(scaled)) == 5


@pytest.mark.parametrize("parts", liking.SCENARIOS.values())
def test_a_liking_keeps_the_sds_and_gives_the_correlations_of_the_closed_form(parts):
    parameters = dict(paper_parameters("2ht"), category_effect=np.zeros(2))
    plan = plan_counts(PAPER_DESIGN, 10_000, categories=PAPER_CATEGORIES)
    weights = liking.weights_with_liking(parameters, plan, parts, np.random.default_rng(1))
    sd = parameters["sd"]
    reach = np.array([0, 0, 0, *["memory" in parts] * 3, 0, "bias" in parts]) * sd[EFFECTS].min() / sd
    expected = np.outer(reach, reach)
    np.fill_diagonal(expected, 1)
    assert weights.std(axis=1) == pytest.approx(sd, rel=0.03)
    assert np.corrcoef(weights)[EFFECTS] == pytest.approx(expected[EFFECTS], abs=0.04)


def test_a_replicate_that_failed_widens_the_prediction_interval():
    labels = {"model": "2HT", "pair": "a with b"}
    simulated = pd.DataFrame(labels | {"scenario": "none", "correlation": [-0.1, 0, 0.1, np.nan]})
    [row] = liking.compare_correlations(simulated, pd.DataFrame([labels | {"mean": 0.6}])).to_dict("records")
    assert (row["converged"], row["inside"]) == (3, False)
    assert row["upper"] == pytest.approx(4.303 * 0.1 * (4 / 3) ** 0.5, abs=1e-3)
