import os
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import xarray as xr

from oldnew.errors import NotConvergedError, OldnewError
from oldnew.inference import fitting
from oldnew.inference import runner as runner_module
from oldnew.inference.diagnostics import diagnose
from oldnew.inference.fit import Fit
from oldnew.inference.fitting import fit_task
from oldnew.inference.relabel import relabel
from oldnew.inference.runner import Runner, task_key
from oldnew.inference.task import Sampling
from oldnew.inference.verdict import Diagnostics
from oldnew.inference.workers import executor
from oldnew.models.simulation import draw_weights
from oldnew.results.summary import summarise
from tests.experiments import KINDS, task_of
from tests.unsampled import population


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
    held_out = (task.counts.rows[["participant"]] < 10).to_numpy()
    changed = replace(
        task, counts=replace(task.counts, n=np.where(held_out, task.counts.n[:, ::-1], task.counts.n))
    )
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
    (tmp_path / f"{task_key(tasks[1])}.nc").write_bytes(b"")
    assert [fit.task.sampling.seed for fit in runner.run(tasks)] == [0, 1, 2]
    assert started[4:] == [1]


def test_a_worker_with_other_code_refuses(quick):
    with pytest.raises(OldnewError, match="another version"):
        runner_module._with_same_code("other code", fit_task, quick)


def test_a_worker_that_dies_gives_a_plain_error_and_new_workers():
    with pytest.raises(OldnewError, match="was stopped"), executor(2, None) as pool:
        pool.submit(os._exit, 1).result()
    with executor(2, None) as pool:
        assert pool.submit(abs, -1).result() == 1


def test_a_draw_that_is_no_number_fails_the_fit(small_fit):
    draws = {name: values.copy() for name, values in small_fit.parameters().items()}
    draws["sd"][0, 0, 0] = np.nan
    assert diagnose(small_fit.structure, draws, np.zeros(draws["sd"].shape[:2])).problems(
        small_fit.task.sampling
    )


def test_the_cache_key_follows_data_model_and_settings(quick):
    variants = [
        replace(quick, counts=replace(quick.counts, n=quick.counts.n[:, ::-1])),
        replace(quick, model=quick.model.with_priors(effect="Normal(0, 2)")),
        replace(quick, sampling=replace(quick.sampling, seed=0)),
        replace(quick, held_out=(quick.counts.participants.index[0],)),
    ]
    assert len({task_key(task) for task in [quick, *variants, *map(task_of, KINDS)]}) == 5 + len(KINDS)


def test_relabelling_undoes_switched_labels():
    rng = np.random.default_rng(0)
    means = np.array([[0.0, 3], [0.2, 0], [0.1, -3]]) + rng.normal(0, 0.2, (2, 50, 3, 2))
    shares, order = np.tile([0.5, 0.3, 0.2], (2, 50, 1)), rng.random((2, 50, 3)).argsort()
    switched = {
        "mean": np.take_along_axis(means, order[..., None], 2),
        "share": np.take_along_axis(shares, order, 2),
    }
    found = relabel(switched | {"sd": np.ones((2, 50, 2))}, np.array([True, True]))
    assert (found["mean"] == means).all()
    assert (found["share"] == shares).all()


def test_a_weight_that_does_not_vary_gives_away_the_subgroup_that_it_belongs_to():
    task, rng = task_of("weights that do not vary", "mixture"), np.random.default_rng(0)
    draws = population(task, rng, (1, 1), means={"deep vs shallow": [0.2, 0.9]})
    weights = draw_weights(draws, task.layout(), rng).astype(np.float32)
    run = SimpleNamespace(draws=draws, kept={"weights": weights})
    membership = fitting._participants(task, run, task.layout())["membership"].sel(subgroup=2)
    np.testing.assert_array_equal(membership, weights[:, :, 1] > 0.5)
