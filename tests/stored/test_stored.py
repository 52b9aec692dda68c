"""What the release 0.1.0 stored or computed stays as it was."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytensor
import pytest
from pytensor.compile.mode import Mode

import oldnew
from oldnew.inference.task import Task
from oldnew.models.estimates import PAPER_DESIGN
from oldnew.models.families import FAMILIES
from oldnew.models.graphs.textbook import build_textbook
from oldnew.models.model import Model

HERE = Path(__file__).parent
FITS = sorted(path.stem for path in (HERE / "format-1").glob("*.nc"))
TABLES = {
    "summary": lambda fit: fit.summary(),
    "participants": lambda fit: fit.by_participant(),
    "contrast": lambda fit: fit.contrast({"b": 1, "a": -1}),
}


def opened(name):
    return oldnew.load(HERE / "format-1" / f"{name}.nc")


def assert_same(table, path):
    stored = pd.read_csv(path, dtype=dict.fromkeys(["participant", "study"], str))
    texts = table[stored.columns].select_dtypes(exclude="number").columns
    stored[texts] = stored[texts].astype(object).fillna("")
    if "r_hat" in stored:  # Rounding decides whether the two draws next to the median tie.
        np.testing.assert_allclose(table["r_hat"], stored.pop("r_hat"), atol=1e-3)
    pd.testing.assert_frame_equal(table[stored.columns], stored, check_dtype=False, rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("saved_again", [False, True])
@pytest.mark.parametrize("name", FITS)
def test_a_format_1_fit_gives_the_tables_that_it_gave(name, saved_again, tmp_path):
    fit = opened(name)
    if saved_again:
        fit.save(tmp_path / "again.nc")
        fit = oldnew.load(tmp_path / "again.nc")
    paths = list((HERE / "format-1").glob(f"{name}-*.csv"))
    assert paths
    for path in paths:
        if (kind := path.stem.rpartition("-")[2]) in TABLES:
            assert_same(TABLES[kind](fit), path)
    assert fit.model.title in repr(fit)


def test_its_curves_are_the_same_but_for_phase_effects_which_are_now_averages():
    curves, stored = opened("curve").curves(), pd.read_csv(HERE / "format-1" / "curve-curves.csv")
    is_phase, numbers = stored["weight"] == "late vs early", ["mean", "lower", "upper"]
    stored.loc[is_phase, numbers] /= 2
    assert (curves["pr_rope"] > stored["pr_rope"])[is_phase].mean() > 0.9
    stored.loc[is_phase, "pr_rope"] = curves["pr_rope"]
    pd.testing.assert_frame_equal(curves, stored, check_dtype=False, atol=1e-7)


def test_its_short_names_keep_the_meaning_that_they_had():
    assert opened("groups").model.family is FAMILIES["2ht-product"]
    assert opened("sdt").model.family is FAMILIES["sdt-from-new"]
    assert opened("shared-new").model.family is FAMILIES["sdt-centred"]


def test_a_likelihood_that_was_added_as_uvsd_is_not_the_model_of_ratings():
    fit = opened("added-likelihood")
    assert fit.model.family.kind == "old/new"
    with pytest.raises(oldnew.InputError, match="uvsd-old-new"):
        fit.goodness_of_fit()


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        *((name, {"likelihood": name}) for name in ("2ht", "1ht", "sdt")),
        *((name, {"population": name}) for name in ("mixture", "gp")),
    ],
)
def test_the_papers_log_densities(name, settings):
    table = pd.read_csv(HERE / "paper-densities.csv", dtype={"participant": str, "study": str})
    orders = {f"{factor.name}s": factor.levels for factor in PAPER_DESIGN.factors}
    covariates = table[["study", "participant", "x"]].drop_duplicates()
    read = oldnew.read(table, covariates=covariates, **orders)
    task = Task(
        Model.preset("paper", **settings), read.counts, covariates=read.covariates if name == "gp" else None
    )
    built = build_textbook(task.layout())
    density = pytensor.function(built.value_vars, built.logp(), mode=Mode("py", None))
    for stored in json.loads((HERE / "paper-densities.json").read_text())[name]:
        point = [np.array(stored["point"][variable.name]) for variable in built.value_vars]
        # The release held the priors' constants in single precision, which shifted every value by 5e-6.
        assert density(*point) == pytest.approx(stored["log_density"], abs=1e-5)
