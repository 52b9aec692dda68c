from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from oldnew.data.design import Design
from oldnew.data.plan import plan_counts
from oldnew.models.estimates import PAPER_DESIGN, PAPER_STUDY_SIZES
from oldnew.models.model import Model
from paper.analyses.comparison import by_printed_id, compare
from paper.analyses.comparison_tables import imitation_table, scores_table
from paper.analyses.cross_validation import (
    authors_folds,
    borrowed_weights,
    cell_scores,
    fold_tasks,
    new_weights,
)
from paper.analyses.imitation import against_printed
from paper.diagrams.comparison import comparison_figure
from paper.scorecard.ledger import published
from tests.made_up import made_up_fit


def without(fit, positions):
    held_out = tuple(fit.counts.participants.index[positions])
    return replace(fit, task=replace(fit.task, held_out=held_out))


@pytest.fixture
def scores():
    rng = np.random.default_rng(0)
    return {
        name: pd.Series(rng.normal(mean, 1, 30))
        for name, mean in {"1ht": -20, "2ht": -21, "sdt": -22}.items()
    }


def test_folds_hold_everyone_out_once_with_the_same_mix_of_studies():
    counts = plan_counts(Design(), PAPER_STUDY_SIZES)
    folds = [task.held_out for task in fold_tasks(Model.preset("paper"), counts, seed=1)]
    assert sorted(sum(folds, ())) == sorted(counts.participants.index)
    sizes = pd.crosstab(authors_folds(counts), counts.participants["study"])
    assert len(sizes) == 5 and (sizes.max() - sizes.min() <= 1).all()
    assert folds == [task.held_out for task in fold_tasks(Model.preset(likelihood="sdt"), counts, seed=2)]
    assert list(authors_folds(counts)[:2]) == [3, 1]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("sizes", [(4, 4), (2, 9), (50, 80, 78, 83, 7)])
def test_other_samples_than_the_authors_can_be_folded(sizes):
    tasks = fold_tasks(Model.preset("paper"), plan_counts(Design(), sizes), seed=1)
    assert sum(len(task.held_out) for task in tasks) == sum(sizes)


def test_averaging_over_beta_chances_gives_the_beta_binomial():
    fit = without(made_up_fit(Design(), "1ht"), [3])
    guessing = stats.logistic.ppf(stats.beta(4, 3).ppf((np.arange(20_000) + 0.5) / 20_000))
    weights = np.column_stack([np.full_like(guessing, -40), guessing])[..., None]
    expected = stats.betabinom(fit.counts.n_trials[3], 4, 3).logpmf(fit.counts.n_old[3])
    assert cell_scores(fit, weights).to_numpy() == pytest.approx(expected, abs=0.01)


def test_a_held_out_cell_is_scored_for_a_new_participant():
    """Under the 1HT model with one varying weight, a count's probability is a one-dimensional integral."""
    fit = without(made_up_fit(PAPER_DESIGN, "1ht"), [3, 10])
    fit.posterior["mean"][:], fit.posterior["sd"][:] = 0, 0
    fit.posterior["mean"].loc[{"weight": "bias"}], fit.posterior["sd"].loc[{"weight": "memory"}] = -1, 0.8
    found = cell_scores(fit, new_weights(fit, np.random.default_rng(1)))

    z, mass = np.polynomial.hermite_e.hermegauss(80)
    recognition, guess = stats.logistic.cdf(0.8 * z), stats.logistic.cdf(-1)
    chance = np.array([recognition + (1 - recognition) * guess] * 6 + [np.full(80, guess)] * 2)
    counts = fit.counts.select([3, 10])
    exact = stats.binom.pmf(counts.n_old[..., None], counts.n_trials[..., None], chance) @ mass / mass.sum()
    assert tuple(found.index.unique("participant")) == fit.task.held_out
    assert found.to_numpy() == pytest.approx(np.log(exact).ravel(), abs=0.15)


def test_held_out_participants_borrow_from_the_first_training_participants_in_order():
    fit = without(made_up_fit(PAPER_DESIGN), [1, 2, 9])
    lent = fit.participants["weights"].isel(participant=[0, 3, 4]).mean(("chain", "draw"))
    assert pytest.approx(lent.to_numpy()) == borrowed_weights(fit).mean(axis=0).T


def test_a_strangers_weights_predict_worse_than_the_population():
    fit = without(made_up_fit(PAPER_DESIGN, n=60, trials=300), slice(30, None))
    as_new = cell_scores(fit, new_weights(fit, np.random.default_rng(1)))
    assert cell_scores(fit, borrowed_weights(fit)).sum() < as_new.sum() - 100


def test_z_is_the_paired_t_statistic(scores):
    compared = compare(scores)
    assert compared["z"]["2ht_minus_sdt"] == pytest.approx(
        stats.ttest_rel(scores["2ht"], scores["sdt"]).statistic
    )
    assert compared["elpd"][list(scores)].to_numpy() == pytest.approx([-600, -630, -660], abs=15)
    assert set(by_printed_id(compared).index) == set(published().filter(like="elpd.", axis="index").index)
    assert scores_table({"All": compared}).texts()["Model"].iloc[-1] == "1HT − SDT"


def test_a_printed_value_is_expected_only_within_the_spread_of_the_runs(scores):
    printed, runs = published()["value"], []
    for run, error in enumerate([-10, 0, 10]):
        compared = compare(scores) + error
        compared.loc[["1ht", "2ht"], "elpd"] = (
            printed["elpd.1ht"] + 45 + error,
            printed["elpd.2ht"] + 55 + error,
        )
        runs.append(compared.reset_index().assign(run=run))
    imitated = against_printed(pd.concat(runs))
    assert imitated.loc["elpd.1ht", ["sd", "mcse"]].tolist() == pytest.approx([10, 10 / 3**0.5])
    assert imitated["expected"][["elpd.1ht", "elpd.2ht"]].tolist() == [True, False]
    assert imitation_table(imitated, by_printed_id(compare(scores))).texts().shape == (12, 5)


@pytest.mark.filterwarnings("error")
def test_the_figure_has_a_row_for_each_model():
    values = {"elpd": [0, -60], "se": [0, 20], "observed": 0.27, "mean": 0.3, "lower": 0.2, "upper": 0.4}
    figure = comparison_figure(pd.DataFrame(values, ["2ht", "sdt-centred"]))
    figure.draw_without_rendering()
    assert [label.get_text() for label in figure.axes[0].get_yticklabels()] == ["2HT", "Midpoint SDT"]
