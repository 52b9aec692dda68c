"""The package's chains on a probit mixed model from Bambi, run until they converge or reach the cap."""

from typing import Any

import jax.numpy as jnp
import numpy as np
import xarray as xr
from threadpoolctl import threadpool_limits

from oldnew.inference.chain import Chain
from oldnew.inference.compiled import Compiled
from oldnew.inference.diagnostics import worst_of
from oldnew.inference.sampler import ACCEPTANCE_RATES, FEWEST_DRAWS
from oldnew.inference.task import Sampling
from oldnew.inference.transitions import CHUNK
from oldnew.inference.verdict import Diagnostics
from oldnew.models.backend import uncached
from oldnew.paper.mixed_pilot import standardise


def sample_mixed_model(model: Any, sampling: Sampling) -> tuple[xr.DataArray, Diagnostics]:
    """Draws of the fixed effects and SDs, by `term`."""
    with threadpool_limits(1), uncached():
        compiled, labels = _compile(model)
        for acceptance in ACCEPTANCE_RATES:
            draws, found = _attempt(compiled, labels, sampling, acceptance)
            if not found.diverged:
                break
    return draws, found


def _attempt(
    compiled: Compiled, labels: list[str], sampling: Sampling, acceptance: float
) -> tuple[xr.DataArray, Diagnostics]:
    generators = np.random.default_rng(sampling.seed).spawn(sampling.chains)
    chains = [Chain(compiled, {}, rng, starts=1, acceptance=acceptance) for rng in generators]
    terms, diverging = [], []
    while True:
        for _ in range(FEWEST_DRAWS // CHUNK):
            chunks = [chain.draw() for chain in chains]
            terms.append([values["terms"] for values, _ in chunks])
            diverging.append([statistics["diverging"] for _, statistics in chunks])
        draws = xr.DataArray(np.concatenate(terms, axis=1), {"term": labels}, ("chain", "draw", "term"))
        found = worst_of(draws.to_dataset("term"), np.concatenate(diverging, axis=1))
        if found.diverged or found.draws >= sampling.max_draws or not found.problems(sampling):
            return draws, found


def _compile(model: Any) -> tuple[Compiled, list[str]]:
    pilot, density, labels = standardise(model)

    def evaluate(population: Any, z: Any, data: Any) -> Any:
        position = jnp.concatenate([population, z])
        fixed, log_sd, *_ = pilot.effects(position)
        return density(position), {"terms": jnp.concatenate([fixed, jnp.exp(log_sd)])}

    return Compiled.of(evaluate, {"terms": (len(labels),), "z": (len(pilot.random),)}), labels
