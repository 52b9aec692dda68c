import pkgutil

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import oldnew
from oldnew.data.design import Design
from oldnew.models.scales import LOG_ODDS
from oldnew.reporting.findings import state
from oldnew.reporting.result import Result
from oldnew.results.contrasts import spell_out

TRIALS = pd.DataFrame(
    {
        "participant": "a",
        "status": ["old", "old", "old", "new"],
        "condition": ["y", "x", "x", ""],
        "response": ["old", "old", None, "new"],
    }
)


def test_every_name_is_there_and_no_module_hides_one():
    assert all(callable(getattr(oldnew, name)) for name in oldnew.__all__)
    assert not {module.name for module in pkgutil.iter_modules(oldnew.__path__)} & set(oldnew.__all__)


def test_a_table_a_path_and_an_experiment_are_the_same_data(tmp_path, caplog):
    TRIALS.to_csv(tmp_path / "trials.csv", index=False)
    order = {"conditions": ["y", "x"]}
    table = oldnew.counts(TRIALS, **order)
    assert table["condition"].tolist() == ["y", "x", ""]
    assert "missed answer" in caplog.text
    pd.testing.assert_frame_equal(oldnew.counts(tmp_path / "trials.csv", **order), table)
    pd.testing.assert_frame_equal(oldnew.counts(oldnew.read(TRIALS, **order)), table)
    assert repr(oldnew.check(oldnew.read(TRIALS, **order))) == repr(oldnew.check(TRIALS, **order))


def test_no_option_is_ignored_in_silence():
    experiment = oldnew.read(TRIALS, conditions=["y", "x"])
    with pytest.raises(oldnew.InputError, match="already read"):
        oldnew.fit(experiment, conditions=["x", "y"])
    with pytest.raises(TypeError, match="'modle'"):
        oldnew.fit(experiment, modle="sdt")


def test_loading_what_is_no_fit(tmp_path):
    with pytest.raises(oldnew.InputError, match="There is no file"):
        oldnew.load(tmp_path)
    (tmp_path / "fit.nc").write_text("text")
    with pytest.raises(oldnew.InputError, match="not a whole fit"):
        oldnew.load(tmp_path)


def test_contrasts_equal_the_weights_that_code_them(small_fit):
    fit, weights = Result.of(small_fit), small_fit.posterior["mean"].sel(subgroup=1)
    effect = fit.contrast({("conditioning", "CS+"): 1, ("conditioning", "CS-"): -1}).iloc[0]
    draws = weights.sel(weight="CS+ vs CS-, conditioning")
    assert [effect["mean"], effect["pr_positive"]] == pytest.approx(
        [draws.mean().item(), (draws > 0).mean().item()]
    )
    # The weight of a phase is summed over both conditions.
    summed = weights.sel(weight="conditioning vs pre-conditioning").mean().item()
    assert fit.contrast({"conditioning": 1, "pre-conditioning": -1})["mean"].item() == pytest.approx(
        summed / 2
    )
    np.testing.assert_allclose(fit.draws().sel(group=""), small_fit.posterior["recognition"].sel(subgroup=1))


@pytest.mark.parametrize(
    "cells", [{}, {"late": 1}, {("late", "CS+"): 1}, {"CS+": "1"}, {"CS+": np.nan}, ["CS+"]]
)
def test_a_bad_contrast_is_refused(small_fit, cells):
    with pytest.raises(oldnew.InputError):
        Result.of(small_fit).contrast(cells)


@settings(derandomize=True, max_examples=30, database=None)
@given(st.dictionaries(st.sampled_from(["p", "q", "r", "x", "y", ("p", "x")]), st.floats(-5, 5)))
def test_spelling_out_keeps_the_total_weight(cells):
    spelled = spell_out(cells, Design(("p", "q", "r"), ("x", "y")))
    assert sum(spelled.values()) == pytest.approx(sum(cells.values()), abs=1e-9)


@pytest.mark.parametrize(
    ("lower", "upper", "pr_rope", "said"),
    [
        (0.3, 0.9, 0, "was clearly higher for b than for a (odds ratio 1.82"),
        (-0.9, -0.3, 0, "was clearly lower for b than for a (odds ratio 0.55"),
        (0.05, 0.5, 0.3, "was higher for b than for a, though"),
        (-0.1, 0.1, 0.95, "much the same"),
        (-0.9, 0.9, 0.2, "may be either"),
    ],
)
def test_a_sentence_follows_its_estimate(lower, upper, pr_rope, said):
    row = {"mean": (lower + upper) / 2, "lower": lower, "upper": upper, "pr_rope": pr_rope}
    assert said in state(row, LOG_ODDS, "Memory", "for b", "for a")
