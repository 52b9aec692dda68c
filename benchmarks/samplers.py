"""Three ways to the same posterior, each on one core, with compilation timed apart from sampling."""

from collections.abc import Callable
from dataclasses import replace
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import nutpie

from oldnew.inference.fitting import prepare
from oldnew.inference.sampler import Run, run_chains
from oldnew.inference.target import make_target
from oldnew.inference.task import Task
from oldnew.inference.transitions import CHUNK
from oldnew.models.layout import Arrays
from oldnew.models.parameters import DIMENSIONS
from oldnew.models.textbook import build_textbook
from stan.cases import PROGRAMS, population_draws, recognition_data
from stan.programs import compiled, cpu_seconds


class Sampled(NamedTuple):
    """Arrays start with (chain, draw). The seconds are CPU seconds, and `seconds` includes warm-up."""

    draws: Arrays
    diverging: np.ndarray
    gradients: np.ndarray
    seconds: float
    compile_seconds: float


def with_oldnew(task: Task) -> Sampled:
    """Counts the pilot and the diagnostics that decide when to stop, but not the scoring of participants."""

    def sample(task: Task) -> Run:
        data, _ = prepare(task)
        return run_chains(make_target(task, data), task.sampling)

    # JAX compiles on first use, so compilation is what a first short run takes longer than a second.
    short = replace(task, sampling=replace(task.sampling, chains=2, max_draws=CHUNK))
    first, second = (_timed(lambda: sample(short))[1] for _ in range(2))
    run, seconds = _timed(lambda: sample(task))
    gradients = 2 * run.statistics["n_steps"]
    return Sampled(run.draws, run.statistics["diverging"], gradients, seconds, first - second)


def with_nutpie(task: Task, *, chains: int, draws: int) -> Sampled:
    """Textbook PyMC under nutpie's defaults. Of the derived quantities it computes the population's only."""
    model = build_textbook(task.model, task.counts, task.covariates)
    names = [name for name in DIMENSIONS if name in model.named_vars]
    program, compile_seconds = _timed(lambda: nutpie.compile_pymc_model(model, var_names=names))
    options: dict[str, Any] = {
        "seed": task.sampling.seed,
        "cores": 1,
        "save_warmup": False,
        "progress_bar": False,
    }
    trace, seconds = _timed(lambda: nutpie.sample(program, chains=chains, draws=draws, **options))
    population = {name: trace.posterior[name].to_numpy() for name in names}
    diverging, steps = (trace.sample_stats[name].to_numpy() for name in ("diverging", "n_steps"))
    return Sampled(population, diverging, steps, seconds, compile_seconds)


def with_stan(task: Task, name: str, *, chains: int, draws: int) -> Sampled:
    """Our Stan program under CmdStan's defaults. Reading its output back is not counted."""
    program, data = compiled(PROGRAMS[name]), recognition_data(task)
    with TemporaryDirectory() as folder:
        options: dict[str, Any] = {
            "seed": task.sampling.seed,
            "parallel_chains": 1,
            "show_progress": False,
            "output_dir": folder,
        }
        fit, seconds = _timed(
            lambda: program.model.sample(data, chains=chains, iter_sampling=draws, **options)
        )
        diverging, steps = (fit.method_variables()[name].T for name in ("divergent__", "n_leapfrog__"))
        return Sampled(population_draws(task, fit), diverging, steps, seconds, program.compile_seconds)


def _timed(work: Callable[[], Any]) -> tuple[Any, float]:
    started = cpu_seconds()
    return work(), cpu_seconds() - started
