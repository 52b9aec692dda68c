"""Run chains over all cores until the draws are enough, or plainly never will be."""

import math
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from oldnew.inference.chain import Chain
from oldnew.inference.program import Program
from oldnew.inference.state import CHUNK
from oldnew.inference.task import Sampling
from oldnew.inference.verdict import Diagnostics
from oldnew.models.layout import Arrays

# Told what is going on, and what share of it is done.
Report = Callable[[str, float], None]

# A run that diverged, or in which a chain was stranded, is repeated with the next, more careful, acceptance rate.
ACCEPTANCE_RATES = (0.88, 0.97, 0.995)
# Where there are several modes, each chain starts from the highest of so many, and of more in a repeat.
MIXTURE_STARTS = (4, 16, 32)
# A chain is stranded if it accepts less often than this, or if its mean energy is this far above another's.
STALLED, LOWER_MODE = 0.5, 20
FEWEST_DRAWS = 200


@dataclass(frozen=True, eq=False)
class Run:
    """Arrays whose first axes are chain and draw. `kept` holds those of participants and items, which are many."""

    draws: Arrays
    statistics: Arrays
    diagnostics: Diagnostics
    kept: Arrays


@dataclass(frozen=True, eq=False)
class Target:
    """A density to sample.

    Parameters
    ----------
    judge
        From the draws so far and the sampler's statistics, to the run with its diagnostics.
    keep
        What to store of a chunk, given the chain's generator and how many draws came before.
    """

    program: Program
    data: Arrays
    judge: Callable[[Arrays, Arrays], Run]
    keep: Callable[[Arrays, np.random.Generator, int], Arrays]
    has_modes: bool
    fewest_draws: int


@dataclass
class _Trace:
    chain: Chain
    draws: list[Arrays] = field(default_factory=list)
    statistics: list[Arrays] = field(default_factory=list)

    def extend(self, target: Target) -> None:
        draws, statistics = self.chain.draw()
        self.draws.append(target.keep(draws, self.chain.rng, CHUNK * len(self.draws)))
        self.statistics.append(statistics)


def run_chains(
    target: Target, sampling: Sampling, *, threads: int = 1, report: Report = lambda stage, done: None
) -> Run:
    for acceptance, starts in zip(ACCEPTANCE_RATES, MIXTURE_STARTS, strict=True):
        start = partial(
            Chain,
            target.program,
            target.data,
            starts=starts if target.has_modes else 1,
            acceptance=acceptance,
        )
        with ThreadPoolExecutor(threads) as pool:
            run = _attempt(target, sampling, start, pool.map if threads > 1 else map, report)
        if not run.diagnostics.problems(sampling) or not (
            run.diagnostics.diverged or stranded(run.statistics)
        ):
            break
    return run


def stranded(statistics: Arrays) -> bool:
    accepting, energy = (statistics[name].mean(axis=1) for name in ("acceptance_rate", "energy"))
    return bool(accepting.min() < STALLED or np.ptp(energy) > LOWER_MODE)


def _attempt(
    target: Target,
    sampling: Sampling,
    start: Callable[[np.random.Generator], Chain],
    each: Callable[..., Iterable],
    report: Report,
) -> Run:
    report("warming up", 0)
    generators = np.random.default_rng(sampling.seed).spawn(sampling.chains)
    traces = [_Trace(chain) for chain in each(start, generators)]
    wanted = max(FEWEST_DRAWS, 2 * sampling.ess / sampling.chains, target.fewest_draws)
    while True:
        chunks = math.ceil(min(wanted, sampling.max_draws) / CHUNK)
        for done in range(len(traces[0].draws), chunks):
            report("sampling", done / chunks)
            list(each(lambda trace: trace.extend(target), traces))
        run = target.judge(
            _stack([trace.draws for trace in traces]), _stack([trace.statistics for trace in traces])
        )
        found = run.diagnostics
        needed = found.draws * found.shortfall(sampling)
        # Chains that still disagree this much, this late, are in different modes.
        hopeless = found.draws >= sampling.max_draws / 6 and not needed < 10 * sampling.max_draws
        if not found.problems(sampling) or found.diverged or hopeless or found.draws >= sampling.max_draws:
            return run
        wanted = float(np.clip(np.nan_to_num(1.1 * needed), 1.25 * found.draws, 3 * found.draws))


def _stack(chains: list[list[Arrays]]) -> Arrays:
    return {
        name: np.array([np.concatenate([part[name] for part in chain if name in part]) for chain in chains])
        for name in chains[0][0]
    }
