"""The posterior predictive tests T1 and T2."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import oldnew
from oldnew.inference.task import Task
from oldnew.models.multinomial import draw_answers
from oldnew.models.simulation import draw_weights
from oldnew.results.goodness import goodness_of_fit
from tests.experiments import DEPTH, answered, rated, task_for, task_of, trials
from tests.unsampled import population, rough_fit, written_fit


@pytest.mark.parametrize("kind", ["empty cells", "two scales", "a tree"])
def test_at_the_true_weights_both_p_values_are_uniform(kind):
    task, rng, found = task_of(kind), np.random.default_rng(0), []
    weights = draw_weights(population(task, rng), task.layout(), rng)
    fit = written_fit(task, error=0, draws=50, weights=weights.T)
    for seed in range(40):
        counts = draw_answers(fit.layout, task.counts, weights, {}, rng)
        anew = replace(fit, task=Task.restored(task.structure, counts, task.sampling, ()))
        found.append(goodness_of_fit(anew, seed=seed).tests["p"])
    assert min(stats.kstest(p, "uniform").pvalue for p in np.transpose(found)) > 0.005


def test_t1_is_klauers_and_the_expected_covariance_that_of_replications():
    """Everyone says "old" at rates of 3/4 and 1/4, to 10 old and 10 new items."""
    task = task_of("one cell")
    found = written_fit(task, error=0, draws=250, weights=np.zeros((16, 2))).goodness_of_fit()
    observed = task.counts.answers.mean(axis=0).ravel()
    assert found.categories["expected"].tolist() == pytest.approx([2.5, 7.5, 7.5, 2.5])
    assert found.tests.loc["T1", "observed"] == pytest.approx(
        stats.chisquare(observed, [2.5, 7.5, 7.5, 2.5])[0]
    )
    # Two binomials give a chi-square with two degrees of freedom, here of means over 16 people.
    assert found.tests.loc["T1", "predicted"] == pytest.approx(2 / 16, rel=0.15)
    counts = np.random.default_rng(0).binomial(10, [0.75, 0.25], (20_000, 16, 2))
    centred = counts - counts.mean(axis=1, keepdims=True)
    covariances = centred.mT @ centred / 16
    mean = covariances.mean(axis=0)
    # Each of these covariances stands four times among those of both answers.
    t2 = 4 * ((covariances - mean) ** 2).sum(axis=(1, 2)).mean() / mean[0, 0]
    assert found.tests.loc["T2", "predicted"] == pytest.approx(t2, rel=0.15)


def test_t1_catches_equal_variance_where_old_items_vary_more_and_says_what_missed():
    table = rated(trials(24, 100), old_sd=1.6)
    wrong, right = (rough_fit(task_for(table, model=model)).goodness_of_fit() for model in ("evsd", "uvsd"))
    assert wrong.tests.loc["T1", "p"] < 0.01 and not wrong.acceptable and right.acceptable
    assert wrong.categories.set_index(["status", "answer"])["excess_t1"].idxmax()[1] in ("1", "6")


def test_t2_catches_people_who_differ_where_the_model_holds_them_alike():
    table = answered(trials(32, 80), spread=0.6)
    wrong, right = (
        rough_fit(task_for(table, model="sdt", formula=f"bias ~ ({n} | participant)")).goodness_of_fit()
        for n in (0, 1)
    )
    assert wrong.tests.loc["T2", "p"] < 0.01 and right.acceptable


@pytest.mark.slow
@pytest.mark.timeout(1800)
@pytest.mark.parametrize(("model", "make"), [("sdt", answered), ("uvsd", rated)])
def test_sampled_fits_of_the_true_model_are_hardly_ever_rejected(model, make):
    options = {"model": model, "factors": DEPTH, "items": False, "depth": "draft"}
    tables = (make(trials(32, 30, within=DEPTH), seed=seed) for seed in range(40))
    p = np.array([oldnew.fit(table, **options).goodness_of_fit().tests["p"] for table in tables])
    print(model, (p < 0.05).sum(axis=0), np.quantile(p, [0, 0.5, 1], axis=0).T)
    assert ((p < 0.05).sum(axis=0) <= stats.binom.isf(0.01, 40, 0.05)).all()
