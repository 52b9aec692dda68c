"""Hamiltonian Monte Carlo for a posterior that is close to standard normal.

There a path turns back after a known time, so NUTS would search for what is known already. A path of random
length needs no tree, and needs the density only at its end: the steps between take the gradient alone.
"""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
from blackjax.adaptation.step_size import DualAveragingAdaptationState, dual_averaging_adaptation
from blackjax.mcmc.integrators import IntegratorState, mclachlan

from oldnew.inference.state import Noise, State

MOST_STEPS = 64
# A path that gains this much energy has left the posterior. It is Stan's threshold.
DIVERGENCE = 1000
# The step size starts close to its best value, so it needs only gentle adaptation.
ADAPTATION_DAMPING = 0.25


def transitions(
    at: Callable[[Any], tuple[Any, Any]], state: State, tuning: Any, variance: Any, target: Any, noise: Noise
) -> Any:
    """The last state and tuning, and for each transition its state and its statistics.

    `at` gives a position's log density and the values to record there. The step size adapts towards the
    `target` acceptance rate, or holds if that is zero.
    """
    _, adapt, settled = dual_averaging_adaptation(target, gamma=ADAPTATION_DAMPING)

    def kinetic_energy(momentum: Any) -> Any:
        return (variance * momentum**2).sum() / 2

    step = mclachlan(lambda position: at(position)[0], kinetic_energy)

    def transition(carry: Any, noise: Noise) -> Any:
        state, tuning = carry
        longest = jnp.where(target > 0, jnp.exp(tuning.log_step_size), settled(tuning))
        n_steps = jnp.clip(jnp.ceil(noise.duration / longest), 1, MOST_STEPS).astype(int)
        # So steps vary too, and the shorter ones get a chain out of a narrow place.
        step_size = jnp.minimum(longest, noise.duration / n_steps)
        start = IntegratorState(state.position, noise.normal / jnp.sqrt(variance), 0.0, state.gradient)
        # Left unused, the densities along the way are never computed.
        end = jax.lax.fori_loop(
            0, n_steps, lambda _, now: step(now, step_size)._replace(logdensity=0.0), start
        )
        proposal = State(end.position, *at(end.position), end.logdensity_grad)
        energy = kinetic_energy(start.momentum) - state.density
        gained = kinetic_energy(end.momentum) - proposal.density - energy
        gained = jnp.where(jnp.isfinite(gained), gained, jnp.inf)
        accepted, acceptance_rate = gained < noise.allowed_energy, jnp.minimum(1, jnp.exp(-gained))
        state = _choose(accepted, proposal, state)
        tuning = _choose(target > 0, adapt(tuning, acceptance_rate), tuning)
        statistics = {
            "diverging": gained > DIVERGENCE,
            "energy": energy + jnp.where(accepted, gained, 0),
            "n_steps": n_steps,
            "acceptance_rate": acceptance_rate,
            "step_size": step_size,
        }
        return (state, tuning), (state, statistics)

    (state, tuning), trace = jax.lax.scan(transition, (state, DualAveragingAdaptationState(*tuning)), noise)
    return (state, tuple(tuning)), trace


def _choose(condition: Any, chosen: Any, otherwise: Any) -> Any:
    return jax.tree.map(lambda first, second: jnp.where(condition, first, second), chosen, otherwise)
