"""Format 2."""

import os

import arviz as az
import h5py
import numpy as np
import pandas as pd
import pytest
import xarray as xr

import oldnew
from oldnew.errors import InputError
from oldnew.inference.fit import Fit
from oldnew.inference.runner import task_key
from oldnew.models import basis, structure
from oldnew.models.model import Model
from tests.experiments import KINDS, SOURCE_TREE, task_for, task_of
from tests.unsampled import written_fit


def assert_same(opened, fit):
    assert (opened.model, opened.diagnostics, opened.versions) == (fit.model, fit.diagnostics, fit.versions)
    assert (opened.structure.weights, opened.structure.standards) == (
        fit.structure.weights,
        fit.structure.standards,
    )
    assert task_key(opened.task) == task_key(fit.task)
    np.testing.assert_equal(opened.layout.arrays, fit.layout.arrays)
    assert opened.groups.keys() == fit.groups.keys()
    for name, group in fit.groups.items():
        xr.testing.assert_identical(opened.groups[name], group)


@pytest.mark.parametrize(
    ("kind", "population"), [*((kind, "normal") for kind in KINDS), ("ratings", "mixture")]
)
def test_every_kind_of_fit_reloads_whole(kind, population, tmp_path):
    fit = written_fit(task_of(kind, population), draws=4)
    fit.save(tmp_path / "fit.nc")
    assert_same(Fit.load(tmp_path / "fit.nc"), fit)


def test_a_sampled_fit_reloads_whole_and_opens_in_arviz(small_fit, tmp_path):
    small_fit.save(tmp_path / "fit.nc")
    assert_same(Fit.load(tmp_path / "fit.nc"), small_fit)
    opened = az.from_netcdf(tmp_path / "fit.nc")
    assert opened.posterior["recognition"].dims[-2:] == ("phase", "condition")
    assert opened.posterior["guessing"].attrs["higher_means"] == 'more "old" answers'
    np.testing.assert_array_equal(opened.observed_data["n_old"], small_fit.counts.n_old)
    assert set(opened.groups()) == set(small_fit.to_arviz().groups()) > {"log_likelihood", "sample_stats"}


@pytest.mark.parametrize(
    ("kind", "quantity"), [("a tree with predictors", "D1"), ("ratings with items", "familiarity")]
)
def test_arviz_finds_a_parameter_by_its_factors(kind, quantity, tmp_path):
    fit = written_fit(task_of(kind), means={f"{quantity}: deep vs shallow": 1.0})
    fit.save(tmp_path / "fit.nc")
    table = az.summary(az.from_netcdf(tmp_path / "fit.nc"), quantity, kind="stats", round_to=6)
    expected = fit.draws(quantity).sel(group="", depth="deep").mean().item()
    assert table.loc[f"{quantity}[1, deep]", "mean"] == pytest.approx(expected, abs=1e-5)


def test_nothing_is_computed_again_from_constants_defaults_or_other_files(tmp_path, monkeypatch):
    (table, options), tree = KINDS["a tree with predictors"], tmp_path / "tree.eqn"
    tree.write_bytes(SOURCE_TREE.read_bytes())
    fits = {
        "curves": written_fit(task_of("curves"), draws=4),
        "tree": written_fit(task_for(table, **options | {"model": tree}), draws=4),
    }
    for name, fit in fits.items():
        fit.save(tmp_path / f"{name}.nc")
    curves, effects = fits["curves"].curves(), fits["tree"].effects()
    tree.unlink()
    for owner, name in ((basis.Basis, "of"), (structure.Structure, "of"), (Model, "for_data")):
        monkeypatch.delattr(owner, name)
    monkeypatch.setattr(basis, "INTERPOLATION_LENGTH", 0.1)
    pd.testing.assert_frame_equal(oldnew.load(tmp_path / "curves.nc").curves(), curves)
    pd.testing.assert_frame_equal(oldnew.load(tmp_path / "tree.nc").effects(), effects)


def test_what_is_no_whole_fit_is_refused(tmp_path):
    written_fit(task_of("one cell"), draws=4).save(path := tmp_path / "fit.nc")
    whole = path.read_bytes()
    for content in (b"", b"participant,status", whole[: len(whole) // 2]):
        path.write_bytes(content)
        with pytest.raises(InputError, match="not a whole fit"):
            Fit.load(path)
    for name, value, cause in (
        ("oldnew", '{"model": 1}', "not a whole fit"),
        ("oldnew_format", 3, "later release"),
    ):
        path.write_bytes(whole)
        with h5py.File(path, "r+") as file:
            file.attrs[name] = value
        with pytest.raises(InputError, match=cause):
            Fit.load(path)


def test_a_fit_is_saved_in_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("USERPROFILE" if os.name == "nt" else "HOME", str(tmp_path))
    written_fit(task_of("one cell"), draws=4).save("~/fit.nc")
    assert (tmp_path / "fit.nc").is_file()
