"""Three ways to the same posterior, each on one core, with compilation timed apart from sampling."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import nutpie

from oldnew.inference.fitting import prepare
from oldnew.inference.program import program_for
from oldnew.inference.sampler import Run, run_chains
from oldnew.inference.target import make_target
from oldnew.inference.task import Task
from oldnew.models.graphs.textbook import build_textbook
from oldnew.models.layout import Arrays
from oldnew.models.parameters import DIMENSIONS
from stan.cases import PROGRAMS, population_draws, recognition_data
from stan.programs import compiled, cpu_seconds

# Twice either baseline's default, so that its warm-up counts for less than it usually would.
BASELINE_DRAWS = 2000


class Sampled(NamedTuple):
    """Arrays start with (chain, draw). The seconds are CPU seconds, and `seconds` includes warm-up."""

    draws: Arrays
    diverging: np.ndarray
    gradients: np.ndarray
    seconds: float
    compile_seconds: float


def with_oldnew(task: Task) -> Iterator[Sampled]:
    """A whole fit for each seed: the pilot and the diagnostics that decide when to stop count, and scoring does not."""

    def sample(seed: int) -> Run:
        sampling = replace(task.sampling, seed=seed)
        return run_chains(make_target(prepare(task)[0], sampling), sampling)

    layout, _ = prepare(task)
    _, compile_seconds = _timed(program_for, layout)
    for seed in count(1):
        run, seconds = _timed(sample, seed)
        yield Sampled(
            run.draws, run.statistics["diverging"], 2 * run.statistics["n_steps"], seconds, compile_seconds
        )


def with_nutpie(task: Task) -> Iterator[Sampled]:
    """Chains of textbook PyMC under nutpie's defaults. Of the derived quantities it computes the population's only."""
    model = build_textbook(task.layout())
    names = [name for name in DIMENSIONS if name in model.named_vars]
    program, compile_seconds = _timed(nutpie.compile_pymc_model, model, var_names=names)
    options = {"chains": 1, "cores": 1, "draws": BASELINE_DRAWS, "save_warmup": False, "progress_bar": False}
    for seed in count(1):
        trace, seconds = _timed(nutpie.sample, program, seed=seed, **options)
        population = {name: trace.posterior[name].to_numpy() for name in names}
        diverging, steps = (trace.sample_stats[name].to_numpy() for name in ("diverging", "n_steps"))
        yield Sampled(population, diverging, steps, seconds, compile_seconds)


def with_stan(task: Task, name: str) -> Iterator[Sampled]:
    """Chains of our Stan program under CmdStan's defaults. Reading its output back is not counted."""
    program, data = compiled(PROGRAMS[name]), recognition_data(task)
    options = {"chains": 1, "iter_sampling": BASELINE_DRAWS, "show_progress": False}
    for seed in count(1):
        with TemporaryDirectory() as folder:
            fit, seconds = _timed(program.model.sample, data, seed=seed, output_dir=folder, **options)
            diverging, steps = (fit.method_variables()[name].T for name in ("divergent__", "n_leapfrog__"))
            yield Sampled(population_draws(task, fit), diverging, steps, seconds, program.compile_seconds)


def _timed(work: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[Any, float]:
    started = cpu_seconds()
    return work(*arguments, **options), cpu_seconds() - started
