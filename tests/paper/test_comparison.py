from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from oldnew.data.design import Design
from oldnew.data.plan import plan_counts
from oldnew.errors import InputError
from paper.diagrams.comparison import comparison_figure
from oldnew.inference.fitting import fit_task
from oldnew.models.model import Model
from paper.analyses.cross_validation import (
    cell_scores,
    difference_table,
    elpd_table,
    fold_tasks,
    held_out_cell_scores,
    participant_scores,
)

MODEL = Model.preset("paper")


def test_folds_hold_everyone_out_once_with_the_same_mix_of_studies():
    counts = plan_counts(Design(), (10, 25))
    folds = [task.held_out for task in fold_tasks(MODEL, counts)]
    assert sorted(sum(folds, ())) == sorted(counts.participants.index)
    for fold in folds:
        assert counts.participants["study"][list(fold)].value_counts().to_dict() == {"1": 2, "2": 5}
    assert folds == [task.held_out for task in fold_tasks(Model.preset(likelihood="sdt"), counts)]
    assert folds != [task.held_out for task in fold_tasks(MODEL, counts, seed=2)]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("sizes", [(4, 4), (2, 9)])
def test_small_studies_can_be_folded(sizes):
    assert sum(len(task.held_out) for task in fold_tasks(MODEL, plan_counts(Design(), sizes))) == sum(sizes)


def test_more_folds_than_participants_are_refused():
    with pytest.raises(InputError, match="2 to 4 folds"):
        fold_tasks(MODEL, plan_counts(Design(), 4))


def test_averaging_over_beta_chances_gives_the_beta_binomial():
    chance = stats.beta(4, 3).ppf((np.arange(20_000) + 0.5) / 20_000)[:, None]
    n_old, n_trials = np.array([0, 11, 30, 0]), np.array([30, 30, 30, 0])
    expected = stats.betabinom(n_trials, 4, 3).logpmf(n_old)
    assert cell_scores(n_old, n_trials, chance) == pytest.approx(expected, abs=0.01)


def test_a_held_out_cell_is_scored_for_a_new_participant(small_fit):
    """Under the 1HT model with one varying weight, a count's probability is a one-dimensional integral."""
    posterior = small_fit.posterior.drop_vars("study_sd") * 0
    posterior["mean"] += np.eye(8)[6] * -1
    posterior["sd"] += np.eye(8)[0] * 0.8
    posterior["share"] += 1
    posterior["correlation"] += np.eye(8)
    people = tuple(small_fit.counts.participants.index[[3, 40]])
    task = replace(small_fit.task, model=Model.preset(likelihood="1ht"), held_out=people)
    fit = replace(small_fit, task=task, groups={"posterior": posterior})
    scores = held_out_cell_scores(fit, np.random.default_rng(1))

    z, mass = np.polynomial.hermite_e.hermegauss(80)
    recognition, guess = stats.logistic.cdf(0.8 * z), stats.logistic.cdf(-1)
    chance = np.array([recognition + (1 - recognition) * guess] * 6 + [np.full(80, guess)] * 2)
    counts = fit.counts.select([3, 40])
    exact = stats.binom.pmf(counts.n_old[..., None], counts.n_trials[..., None], chance) @ mass / mass.sum()
    assert tuple(scores.index) == people
    errors = scores.pop("mcse")
    assert scores.to_numpy() == pytest.approx(np.log(exact), abs=0.15)
    assert (abs(scores.sum(axis=1) - np.log(exact).sum(axis=1)) < 4 * errors).all()
    assert errors.max() < 0.3


def test_folds_agree_with_psis(small_fit):
    folds = [fit_task(task) for task in fold_tasks(small_fit.model, small_fit.counts, n_folds=3)]
    scores = participant_scores(small_fit, folds)
    assert scores["participants"].corr(scores["psis"]) > 0.95
    assert scores["participants"].mean() == pytest.approx(scores["psis"].mean(), abs=0.3)
    # People's counts are correlated, so knowing some of them helps to predict the rest.
    assert scores["cells"].sum() < scores["participants"].sum()


def test_z_is_the_paired_t_statistic():
    methods = ["cells", "participants", "psis"]
    rng = np.random.default_rng(0)
    scores = {
        name: pd.DataFrame(rng.normal(mean, 1, (30, len(methods))), columns=methods).assign(pareto_k=0.2)
        for name, mean in (("a", -20), ("b", -21))
    }
    differences = difference_table(scores)
    assert differences["z"].to_numpy() == pytest.approx(
        stats.ttest_rel(scores["a"][methods], scores["b"][methods]).statistic
    )
    assert elpd_table(scores)["elpd"].to_numpy() == pytest.approx([-600, -630] * len(methods), abs=15)
    figure = comparison_figure(differences, scores)
    figure.draw_without_rendering()
    assert len(figure.axes) == 3
