"""NUTS for a probit mixed model from Bambi, run until it converges or reaches the cap."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import arviz as az
import blackjax
import jax
import jax.numpy as jnp
import numpy as np
import xarray as xr
from blackjax.adaptation.step_size import DualAveragingAdaptationState as Tuning
from blackjax.adaptation.step_size import dual_averaging_adaptation
from threadpoolctl import threadpool_limits

from oldnew.inference.task import Sampling
from oldnew.inference.verdict import Diagnostics
from oldnew.models.backend import uncached
from oldnew.paper.mixed_pilot import standardise

# The pilot has found the scales, so warm-up is short and tunes only the step size.
CHUNK, WARM_UP_CHUNKS, FEWEST_DRAWS = 50, 1, 150
ACCEPTANCE, DAMPING, MAX_DOUBLINGS = 0.7, 0.25, 5


def sample_mixed_model(model: Any, sampling: Sampling) -> tuple[xr.DataArray, Diagnostics]:
    """Draws of the fixed effects and SDs, by `term`, from chains with independent starts and tuning."""
    with threadpool_limits(1), uncached():
        pilot, density, labels = standardise(model)
        advance = _compile(pilot, density)
        chains = [
            _chain(advance, pilot.size, rng)
            for rng in np.random.default_rng(sampling.seed).spawn(sampling.chains)
        ]
        chunks = []
        while True:
            chunks.append([np.array(part) for part in zip(*map(next, chains), strict=True)])
            values, diverging = (np.concatenate(part, axis=1) for part in zip(*chunks, strict=True))
            draws = xr.DataArray(values, {"term": labels}, ("chain", "draw", "term"), name="draws")
            found = _diagnose(draws, diverging)
            if found.draws >= sampling.max_draws or (
                found.draws >= FEWEST_DRAWS and not found.problems(sampling)
            ):
                return draws, found


def _compile(pilot: Any, density: Any) -> Any:
    _, adapt, settled = dual_averaging_adaptation(ACCEPTANCE, gamma=DAMPING)
    kernel = blackjax.nuts.build_kernel()

    @jax.jit
    def advance(key: Any, position: Any, tuning: Tuning, warming_up: bool) -> Any:
        def transition(carry: Any, key: Any) -> Any:
            state, tuning = carry
            step_size = jnp.where(warming_up, jnp.exp(tuning.log_step_size), settled(tuning))
            state, info = kernel(key, state, density, step_size, jnp.ones(pilot.size), MAX_DOUBLINGS)
            tuning = jax.lax.cond(warming_up, adapt, lambda same, _: same, tuning, info.acceptance_rate)
            fixed, log_sd, *_ = pilot.effects(state.position)
            return (state, tuning), (jnp.concatenate([fixed, jnp.exp(log_sd)]), info.is_divergent)

        first = blackjax.nuts.init(position, density), tuning
        (state, tuning), trace = jax.lax.scan(transition, first, jax.random.split(key, CHUNK))
        return state.position, tuning, trace

    return advance


def _chain(advance: Any, size: int, rng: np.random.Generator) -> Iterator[Any]:
    position, log_step = rng.normal(size=size), np.log(1.5 * size**-0.25)
    tuning = Tuning(log_step, log_step, np.int64(1), np.float64(0), log_step)
    for chunk in count():
        key = rng.integers(2**32, size=2, dtype=np.uint32)
        position, tuning, trace = jax.tree.map(
            np.asarray, advance(key, position, tuning, chunk < WARM_UP_CHUNKS)
        )
        if chunk >= WARM_UP_CHUNKS:
            yield trace


def _diagnose(draws: xr.DataArray, diverging: np.ndarray) -> Diagnostics:
    bulk, tail = (az.ess(draws.to_dataset(), method=method)["draws"] for method in ("bulk", "tail"))
    return Diagnostics(
        chains=draws.sizes["chain"],
        draws=draws.sizes["draw"],
        ess_bulk=float(bulk.min()),
        ess_tail=float(tail.min()),
        r_hat=float(az.rhat(draws.to_dataset())["draws"].max()),
        divergences=int(diverging.sum()),
        slowest=str(bulk.idxmin().item()),
    )
