import os
from dataclasses import replace
from pathlib import Path

import arviz as az
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy.special import logsumexp
from scipy.stats import binom, norm

from oldnew.data.design import Design
from oldnew.data.plan import plan_counts
from oldnew.errors import InputError, NotConvergedError, OldnewError
from oldnew.inference import runner as runner_module
from oldnew.inference.diagnostics import diagnose
from oldnew.inference.fit import Fit
from oldnew.inference.fitting import fit_task, prepare
from oldnew.inference.relabel import relabel
from oldnew.inference.runner import Runner, task_key
from oldnew.inference.scoring import score_participants
from oldnew.inference.task import Sampling, Task
from oldnew.inference.verdict import Diagnostics
from oldnew.inference.workers import executor
from oldnew.models.model import Model
from oldnew.results.summary import summarise


@pytest.fixture
def quick(small_fit):
    return replace(small_fit.task, sampling=replace(Sampling.replicate(seed=5), scored_draws=0))


def test_the_seed_alone_decides_the_draws(quick):
    draws = fit_task(quick).posterior
    xr.testing.assert_identical(draws, fit_task(quick, threads=2).posterior)
    other = fit_task(replace(quick, sampling=replace(quick.sampling, seed=6))).posterior
    assert not np.allclose(draws["mean"][:, :100], other["mean"][:, :100])


def test_held_out_answers_do_not_touch_the_fit(quick):
    task = replace(quick, held_out=tuple(quick.counts.participants.index[:10]))
    n_old = task.counts.n_old.copy()
    n_old[:10] = task.counts.n_trials[:10] - n_old[:10]
    changed = replace(task, counts=replace(task.counts, n_old=n_old))
    xr.testing.assert_identical(fit_task(task).posterior, fit_task(changed).posterior)


def test_a_fit_that_hits_its_cap_gives_no_result(quick, tmp_path):
    fit = fit_task(replace(quick, sampling=replace(quick.sampling, ess=5000, max_draws=200)))
    fit.save(tmp_path / "fit.nc")
    for failed in (fit, Fit.load(tmp_path / "fit.nc")):
        assert "NOT converged" in repr(failed)
        with pytest.raises(NotConvergedError, match=r"bulk ESS .* not 5000.*tighten the priors"):
            summarise(failed)


@pytest.mark.parametrize(
    "fault", [{"r_hat": 1.02}, {"r_hat": np.nan}, {"ess_bulk": 999}, {"ess_tail": 400}, {"divergences": 9}]
)
def test_each_diagnostic_can_fail_a_fit(fault):
    good = Diagnostics(4, 1000, ess_bulk=1500, ess_tail=900, r_hat=1.004, divergences=8, slowest="sd")
    assert not good.problems(Sampling.at())
    assert len(replace(good, **fault).problems(Sampling.at())) == 1


def test_a_saved_fit_reloads_whole_and_opens_in_arviz(small_fit, tmp_path):
    small_fit.save(tmp_path / "fit.nc")
    loaded = Fit.load(tmp_path / "fit.nc")
    assert (task_key(loaded.task), loaded.diagnostics) == (task_key(small_fit.task), small_fit.diagnostics)
    for name, group in small_fit.groups.items():
        xr.testing.assert_equal(loaded.groups[name], group)
    assert az.from_netcdf(tmp_path / "fit.nc").posterior["recognition"].dims[-2:] == ("phase", "condition")


def test_format_1_still_opens():
    """The file holds a fit to simulated data. It is never made again: later releases must read it as it is."""
    here = Path(__file__).parent
    table = summarise(Fit.load(here.parent / "stored/format-1/smallest.nc"))
    stored = pd.read_csv(here.parent / "stored/format-1/smallest-summary.csv", keep_default_na=False)
    pd.testing.assert_frame_equal(table[stored.columns], stored, atol=1e-4)


def test_a_file_that_is_no_fit_is_refused(tmp_path):
    (tmp_path / "fit.nc").write_text("participant,status")
    with pytest.raises(InputError, match="not a whole fit"):
        Fit.load(tmp_path / "fit.nc")


def test_an_interrupted_run_repeats_no_finished_fit(small_fit, tmp_path, monkeypatch):
    tasks = [replace(small_fit.task, sampling=Sampling.at("draft", seed=seed)) for seed in range(3)]
    started = []

    def work(task, **_):
        started.append(task.sampling.seed)
        if len(started) == 3:
            raise KeyboardInterrupt
        return replace(small_fit, task=task)

    monkeypatch.setattr(runner_module, "_work", work)
    runner = Runner(tmp_path, workers=1, progress=False)
    with pytest.raises(KeyboardInterrupt):
        runner.run(tasks)
    assert [fit.task.sampling.seed for fit in runner.run(tasks)] == [0, 1, 2]
    assert started == [0, 1, 2, 2]


def test_a_worker_with_other_code_refuses(quick):
    with pytest.raises(OldnewError, match="another version"):
        runner_module._work_with("other code", quick)


def test_a_worker_that_dies_gives_a_plain_error_and_new_workers():
    with pytest.raises(OldnewError, match="was stopped"), executor(2, None) as pool:
        pool.submit(os._exit, 1).result()
    with executor(2, None) as pool:
        assert pool.submit(abs, -1).result() == 1


def test_a_draw_that_is_no_number_fails_the_fit(small_fit):
    draws = {name: values.copy() for name, values in small_fit.parameters().items()}
    draws["sd"][0, 0, 0] = np.nan
    assert diagnose(small_fit.task, draws, np.zeros(draws["sd"].shape[:2])).problems(small_fit.task.sampling)


def test_a_fit_is_saved_in_the_home_folder(small_fit, tmp_path, monkeypatch):
    monkeypatch.setenv("USERPROFILE" if os.name == "nt" else "HOME", str(tmp_path))
    small_fit.save("~/fit.nc")
    assert (tmp_path / "fit.nc").is_file()


def test_the_cache_key_follows_data_model_and_settings(quick):
    variants = [
        replace(quick, counts=replace(quick.counts, n_old=quick.counts.n_old // 2)),
        replace(quick, model=quick.model.with_priors(effect="Normal(0, 2)")),
        replace(quick, sampling=replace(quick.sampling, seed=0)),
        replace(quick, held_out=(quick.counts.participants.index[0],)),
    ]
    assert len({task_key(task) for task in [quick, *variants]}) == 5


def test_a_cell_that_nobody_answered_is_refused(small_counts):
    empty = small_counts.n_trials * (np.arange(8) != 4)
    with pytest.raises(InputError, match=r"'conditioning', 'CS\+'.*not identified"):
        Task(
            Model.preset(), replace(small_counts, n_trials=empty, n_old=np.minimum(small_counts.n_old, empty))
        )


def test_relabelling_undoes_switched_labels():
    rng = np.random.default_rng(0)
    means = np.array([[0.0, 3], [0.2, 0], [0.1, -3]]) + rng.normal(0, 0.2, (2, 50, 3, 2))
    shares, order = np.tile([0.5, 0.3, 0.2], (2, 50, 1)), rng.random((2, 50, 3)).argsort()
    switched = {
        "mean": np.take_along_axis(means, order[..., None], 2),
        "share": np.take_along_axis(shares, order, 2),
    }
    found = relabel(switched | {"sd": np.ones((2, 50, 2))})
    assert (found["mean"] == means).all()
    assert (found["share"] == shares).all()


@pytest.mark.parametrize("sd", [0.9, 0.01])
def test_scores_equal_the_integral_by_quadrature(sd):
    n_old = np.array([[20, 8], [30, 0], [9, 11], [3, 2], [26, 15], [0, 0]])
    counts = replace(plan_counts(Design(), 6), n_old=n_old)
    model = Model.preset(likelihood="1ht")
    means, shares = np.array([[0.5, -1], [-1, -1]]), np.array([0.3, 0.7])
    parameters = {"mean": means, "share": shares, "sd": np.array([sd, 0.6]), "correlation": np.eye(2)}
    data, pilot = prepare(Task(model, counts))
    scores = score_participants(model.definition, Design(), data, pilot, [parameters] * 150)[0, :6]

    z = np.linspace(-7, 7, 281)
    terms = []
    for mean, share in zip(means, shares, strict=True):
        detect, guess = (1 / (1 + np.exp(-value)) for value in (mean[0] + sd * z[:, None], mean[1] + 0.6 * z))
        density = binom.logpmf(n_old[:, :1, None], 30, detect + (1 - detect) * guess)
        density += binom.logpmf(n_old[:, 1:, None], 30, guess) + norm.logpdf(z) + norm.logpdf(z)[:, None]
        terms.append(np.log(share * 0.05**2) + logsumexp(density, axis=(1, 2)))
    np.testing.assert_allclose(scores, logsumexp(terms, axis=0), atol=0.05)
