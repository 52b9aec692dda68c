"""The package's sampler on a probit mixed model from Bambi."""

from typing import Any

import jax.numpy as jnp
import xarray as xr
from oldnew.inference.compiled import Compiled
from oldnew.models.backend import uncached
from threadpoolctl import threadpool_limits

from oldnew.inference.diagnostics import worst_of
from oldnew.inference.sampler import Run, Target, run_chains
from oldnew.inference.task import Sampling
from oldnew.inference.verdict import Diagnostics
from oldnew.models.layout import Arrays
from paper.analyses.mixed_pilot import standardise


def sample_mixed_model(model: Any, sampling: Sampling) -> tuple[xr.DataArray, Diagnostics]:
    """Draws of the fixed effects and SDs, by `term`."""

    def labelled(draws: Arrays) -> xr.DataArray:
        return xr.DataArray(draws["terms"], {"term": labels}, ("chain", "draw", "term"))

    def judge(draws: Arrays, statistics: Arrays) -> Run:
        return Run(draws, statistics, worst_of(labelled(draws).to_dataset("term"), statistics["diverging"]))

    with threadpool_limits(1), uncached():
        compiled, labels = _compile(model)
        run = run_chains(Target(compiled, {}, judge), sampling)
    return labelled(run.draws), run.diagnostics


def _compile(model: Any) -> tuple[Compiled, list[str]]:
    pilot, density, labels = standardise(model)

    def evaluate(population: Any, z: Any, data: Any) -> Any:
        position = jnp.concatenate([population, z])
        fixed, log_sd, *_ = pilot.effects(position)
        return density(position), {"terms": jnp.concatenate([fixed, jnp.exp(log_sd)])}

    return Compiled.of(evaluate, {"terms": (len(labels),), "z": (len(pilot.random),)}), labels
