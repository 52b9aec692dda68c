"""Run chains over all cores until the draws are enough, or plainly never will be."""

import math
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from scipy.special import softmax

from oldnew.inference.chain import Chain
from oldnew.inference.compiled import Compiled
from oldnew.inference.diagnostics import diagnose
from oldnew.inference.relabel import relabel
from oldnew.inference.task import Task
from oldnew.inference.transitions import CHUNK
from oldnew.inference.verdict import Diagnostics
from oldnew.models.layout import Arrays
from oldnew.models.parameters import pick

# Told what is going on, and what share of it is done.
Report = Callable[[str, float], None]

# A run that diverged, or in which a chain was stranded, is repeated with the next, more careful, acceptance rate.
ACCEPTANCE_RATES = (0.88, 0.97, 0.995)
# A mixture has several modes; each chain starts from the highest of so many, and of more in a repeat.
MIXTURE_STARTS = (4, 16, 32)
# A chain is stranded if it accepts less often than this, or if its mean energy is this far above another's.
STALLED, LOWER_MODE = 0.5, 20
THINNING = 2
FEWEST_DRAWS = 200


@dataclass(frozen=True, eq=False)
class Run:
    """Arrays whose first axes are chain and draw. `weights` has every `THINNING`th of the first draws."""

    draws: Arrays
    statistics: Arrays
    weights: np.ndarray
    diagnostics: Diagnostics


@dataclass
class _Trace:
    chain: Chain
    draws: list[Arrays] = field(default_factory=list)
    statistics: list[Arrays] = field(default_factory=list)
    weights: list[np.ndarray] = field(default_factory=list)

    def extend(self, kept_draws: int) -> None:
        draws, statistics = self.chain.draw()
        options, joint = draws.pop("component_weights")[::THINNING], draws.pop("joint")[::THINNING]
        if sum(map(len, self.weights)) < kept_draws:
            self.weights.append(pick(options, softmax(joint, axis=1), self.chain.rng).astype(np.float32))
        self.draws.append(draws)
        self.statistics.append(statistics)


def run_chains(task: Task, compiled: Compiled, data: Arrays, *, threads: int, report: Report) -> Run:
    has_modes = task.model.population in ("mixture", "unimodal")
    for acceptance, starts in zip(ACCEPTANCE_RATES, MIXTURE_STARTS, strict=True):
        start = partial(Chain, compiled, data, starts=starts if has_modes else 1, acceptance=acceptance)
        with ThreadPoolExecutor(threads) as pool:
            run = _attempt(task, start, pool.map, report)
        if not run.diagnostics.problems(task.sampling) or not (
            run.diagnostics.diverged or stranded(run.statistics)
        ):
            break
    return run


def stranded(statistics: Arrays) -> bool:
    accepting, energy = (statistics[name].mean(axis=1) for name in ("acceptance_rate", "energy"))
    return bool(accepting.min() < STALLED or np.ptp(energy) > LOWER_MODE)


def _attempt(
    task: Task,
    start: Callable[[np.random.Generator], Chain],
    each: Callable[..., Iterable],
    report: Report,
) -> Run:
    sampling = task.sampling
    report("warming up", 0)
    generators = np.random.default_rng(sampling.seed).spawn(sampling.chains)
    traces = [_Trace(chain) for chain in each(start, generators)]
    wanted = max(FEWEST_DRAWS, 2 * sampling.ess / sampling.chains, THINNING * sampling.kept_draws)
    while True:
        chunks = math.ceil(min(wanted, sampling.max_draws) / CHUNK)
        for done in range(len(traces[0].draws), chunks):
            report("sampling", done / chunks)
            list(each(lambda trace: trace.extend(sampling.kept_draws), traces))
        run = _collect(task, traces)
        found = run.diagnostics
        needed = found.draws * found.shortfall(sampling)
        # Chains that still disagree this much, this late, are in different modes.
        hopeless = found.draws >= sampling.max_draws / 6 and not needed < 10 * sampling.max_draws
        if not found.problems(sampling) or found.diverged or hopeless or found.draws >= sampling.max_draws:
            return run
        wanted = float(np.clip(np.nan_to_num(1.1 * needed), 1.25 * found.draws, 3 * found.draws))


def _collect(task: Task, traces: list[_Trace]) -> Run:
    draws, statistics = (
        _stack([trace.draws for trace in traces]),
        _stack([trace.statistics for trace in traces]),
    )
    if task.model.population == "mixture" and task.model.ordering == "relabel":
        draws = relabel(draws)
    weights = np.array([np.concatenate(trace.weights) for trace in traces])
    return Run(draws, statistics, weights, diagnose(task, draws, statistics["diverging"]))


def _stack(chains: list[list[Arrays]]) -> Arrays:
    return {
        name: np.array([np.concatenate([part[name] for part in chain]) for chain in chains])
        for name in chains[0][0]
    }
