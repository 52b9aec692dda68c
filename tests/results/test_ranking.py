import numpy as np
import pandas as pd
import pytest

from oldnew.inference.runner import Runner
from oldnew.reporting.outcomes import Comparison
from oldnew.results import ranking, scores
from oldnew.results.ranking import rank_models, rank_scores
from oldnew.results.scores import leave_one_out
from tests.experiments import KINDS, task_for, task_of
from tests.unsampled import written_fit

NOISE, FIRST = np.tile([1.0, -1.0], 50), np.arange(100) == 0


def scored(elpd, unreliable=False):
    checks = {"pareto_k": 0.2, "limit": 0.6, "unreliable": unreliable, "refitted": False}
    return pd.DataFrame({"elpd": elpd + np.zeros(100)} | checks)


def test_differences_are_from_the_best_with_their_standard_errors():
    table = rank_scores({"A": scored(NOISE - 10.5), "B": scored(-10), "C": None})
    assert table["model"].tolist() == ["B", "A", "C"]
    assert table.loc[1, ["elpd", "difference", "se"]].tolist() == pytest.approx([-1050, -50, 100 / 99**0.5])
    assert table.loc[2, ["elpd", "difference"]].isna().all()


@pytest.mark.parametrize(
    ("second", "third", "said"),
    [
        (scored(NOISE - 1), scored(-2), "A predicts left-out participants clearly better than B and C."),
        (scored(NOISE - 0.1), scored(-2), "These data do not separate A and B; they favour these over C."),
        (scored(-0.01), scored(-0.02), "These data do not separate A, B and C."),
        (scored(-2), None, "clearly better than B. C did not converge"),
        (None, None, "nothing to compare"),
        (scored(-1), scored(-2, FIRST), "No model is named the best"),
        (scored(-1), scored(-2, FIRST), "(1 under C)"),
    ],
)
def test_the_explanation_claims_no_more_than_the_scores_show(second, third, said):
    assert said in Comparison(rank_scores({"A": scored(0), "B": second, "C": third}), "ratings").explanation


@pytest.mark.parametrize(("draws", "unreliable"), [(80, [0, 1, 1, 1]), (2000, [0, 0, 1, 1])])
def test_the_limit_for_pareto_k_follows_the_number_of_draws(monkeypatch, draws, unreliable):
    k = np.resize([0.5, 0.6, 0.71, np.nan], 16)
    monkeypatch.setattr(scores, "smooth_weights", lambda ratios: (np.zeros_like(ratios), k))
    found = leave_one_out(written_fit(task_of("one cell"), draws=draws))
    assert found["unreliable"][:4].tolist() == unreliable
    assert found["limit"].iloc[0] == pytest.approx(0.546 if draws == 80 else 0.7, abs=0.001)


def test_someone_with_a_high_pareto_k_gets_the_score_of_a_refit(small_fit, monkeypatch):
    honest = leave_one_out(small_fit).assign(unreliable=False)
    spoilt = honest.copy()
    spoilt.loc[spoilt.index[0], ["elpd", "unreliable"]] = 0.0, True
    monkeypatch.setattr(ranking, "leave_one_out", lambda fit: spoilt)
    row = rank_models([small_fit], Runner(progress=False)).table.iloc[0]
    assert (row["refitted"], row["unreliable"]) == (1, 0)
    assert row["elpd"] == pytest.approx(honest["elpd"].sum(), abs=0.5)


def test_where_people_must_share_refits_every_model_leaves_out_the_same_ones(monkeypatch):
    fits = [written_fit(task_for(KINDS["one cell"][0], model=name)) for name in ("2ht", "sdt")]
    doubted, held_out = {"2HT": np.arange(16) < 10, "SDT": np.arange(16) == 15}, {"2HT": [], "SDT": []}

    def refit(task, **_):
        held_out[task.model.label].append(task.held_out)
        return written_fit(task)

    monkeypatch.setattr("oldnew.inference.runner._work", refit)
    monkeypatch.setattr(
        ranking, "leave_one_out", lambda fit: leave_one_out(fit).assign(unreliable=doubted[fit.model.label])
    )
    table = rank_models(fits, Runner(workers=1, progress=False)).table
    assert table[["refitted", "unreliable"]].to_numpy().tolist() == [[11, 0]] * 2
    assert held_out["2HT"] == held_out["SDT"] and len(held_out["SDT"]) == ranking.MOST_REFITS
