import numpy as np
import pandas as pd
import pytest

from oldnew.inference.runner import Runner
from oldnew.results import likelihoods
from oldnew.results.likelihoods import rank_likelihoods, rank_scores
from oldnew.results.scores import leave_one_out

NOISE = np.tile([1.0, -1.0], 50)


def scores(elpd, pareto_k=0.2):
    return pd.DataFrame({"elpd": elpd + np.zeros(100), "pareto_k": pareto_k, "refitted": False})


def test_differences_are_from_the_best_with_their_standard_errors():
    table = rank_scores({"A": scores(NOISE - 10.5), "B": scores(-10), "C": None}).table
    assert table["model"].tolist() == ["B", "A", "C"]
    assert table.loc[1, ["elpd", "difference", "se"]].tolist() == pytest.approx([-1050, -50, 100 / 99**0.5])
    assert table.loc[2, ["elpd", "difference"]].isna().all()


@pytest.mark.parametrize(
    ("second", "third", "said"),
    [
        (scores(NOISE - 1), scores(-2), "A predicts left-out participants clearly better than B and C."),
        (scores(NOISE - 0.1), scores(-2), "These data do not separate A and B; they favour these over C."),
        (scores(-0.01), scores(-0.02), "These data do not separate A, B and C."),
        (scores(-2), None, "clearly better than B. C did not converge"),
        (None, None, "nothing to compare"),
        (scores(-1), scores(-2, np.r_[0.9, np.zeros(99)]), "No model is named the best"),
        (scores(-1), scores(-2, np.r_[np.nan, np.zeros(99)]), "(1 under C)"),
    ],
)
def test_the_explanation_claims_no_more_than_the_scores_show(second, third, said):
    assert said in rank_scores({"A": scores(0), "B": second, "C": third}).explanation


@pytest.mark.parametrize(("doubted", "refitted"), [(1, 1), (9, 0)])
def test_a_high_pareto_k_is_refitted_or_owned_up_to(small_fit, monkeypatch, doubted, refitted):
    honest = leave_one_out(small_fit).assign(pareto_k=0.1)
    spoilt = honest.copy()
    spoilt.iloc[:doubted] = [0.0, 1.5]
    monkeypatch.setattr(likelihoods, "leave_one_out", lambda fit: spoilt)
    row = rank_likelihoods([small_fit], Runner(progress=False)).table.iloc[0]
    assert (row["refitted"], row["unreliable"]) == (refitted, doubted - refitted)
    assert (row["elpd"] == pytest.approx(honest["elpd"].sum(), abs=0.5)) == bool(refitted)
