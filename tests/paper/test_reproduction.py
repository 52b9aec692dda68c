import numpy as np
import pytest

from oldnew.models.estimates import PAPER_DESIGN
from oldnew.present.wording import compared_with
from paper.analyses.model_tables import contrast_table, population_table, refit_table
from paper.analyses.reproduction import correlation, named_estimates
from tests.made_up import made_up_fit

INTO, OUT_OF = "conditioning vs pre-conditioning", "post-conditioning vs conditioning"


def fit_with(effect, likelihood="2ht"):
    return made_up_fit(PAPER_DESIGN, likelihood, preset="paper", weights={"CS+ vs CS-, conditioning": effect})


@pytest.mark.parametrize(("likelihood", "shown"), [("2ht", np.exp), ("sdt", float)])
@pytest.mark.parametrize(("effect", "words"), [(1, "clearly higher"), (-1, "clearly lower")])
def test_reversing_an_effect_reverses_its_words(likelihood, shown, effect, words):
    found = named_estimates(fit_with(effect, likelihood))
    row = found.loc["cond", "effect"]
    assert row["mean"] == pytest.approx(shown(effect), rel=0.01)
    assert words in compared_with(row["decision"], row["sign"], "for the CS+", "for the CS−")
    assert found.loc["post", "effect"]["decision"] == "negligible"


def test_a_sum_of_two_independent_weights_correlates_with_each_at_the_root_of_a_half():
    fit = fit_with(0)
    found = correlation(fit, {OUT_OF: 1}, {INTO: 1, OUT_OF: -1})
    assert (found["mean"], found["decision"]) == (pytest.approx(-(0.5**0.5), abs=0.01), "clear")


def test_the_contrasts_are_the_papers():
    rows = contrast_table(fit_with(0).structure).texts().set_index("Weight")
    assert list(rows) == [
        f"{condition} {phase}" for condition in ("CS−", "CS+") for phase in ("pre", "cond", "post")
    ]
    assert list(rows.loc["Overall memory"]) == ["1/6"] * 6
    assert list(rows.loc["Conditioning vs pre-conditioning"]) == ["−1", "1", "0"] * 2
    assert list(rows.loc["CS+ vs CS−, post-conditioning"]) == ["0", "0", "−1", "0", "0", "1"]


def test_the_tables_name_their_rows():
    fit = fit_with(1)
    fit.posterior["study_sd"] = fit.posterior["sd"]
    assert population_table(fit).texts()["Weight"].iloc[-1] == "Guessing: CS+ vs CS−"
    refits = refit_table({"Up": named_estimates(fit), "Down": named_estimates(fit_with(-1))}).texts()
    assert [cell[:3] for cell in refits.set_index("Estimate").loc["Conditioning effect"]] == ["2.7", "0.3"]
