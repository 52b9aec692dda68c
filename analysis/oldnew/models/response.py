"""A likelihood as numeric functions of weights, for the pilot, the simulator and the scorer."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import pytensor.tensor as pt

from oldnew.data.design import Design
from oldnew.models.backend import to_jax
from oldnew.models.cells import cell_probabilities, log_likelihood
from oldnew.models.likelihoods import Likelihood


class Response(NamedTuple):
    """Weights and counts are (weight or cell, participant) arrays."""

    probabilities: Callable[..., Any]  # (weights)
    log_likelihood: Callable[..., Any]  # (weights, n_old, n_trials), one value a participant
    slope_and_information: Callable[..., Any]  # the same arguments; here participants come first


@cache
def response(likelihood: Likelihood, design: Design) -> Response:
    weights, n_old, n_trials = (pt.matrix(shape=(design.n_cells, None)) for _ in range(3))
    graph = cell_probabilities(likelihood, design, weights)
    probabilities = to_jax([weights], [graph])
    density = to_jax([weights, n_old, n_trials], [log_likelihood(graph, n_old, n_trials)])

    def slope_and_information(weights: Any, n_old: Any, n_trials: Any) -> tuple[Any, Any]:
        chance, push = jax.linearize(lambda at: probabilities(at)[0], weights)
        # Participants are independent, so one push along a weight gives everyone's derivative.
        jacobian = jax.vmap(lambda unit: push(jnp.broadcast_to(unit[:, None], weights.shape)))(
            jnp.eye(len(weights))
        )
        scaled = jacobian / (chance * (1 - chance))
        slope = jnp.einsum("wcn,cn->nw", scaled, n_old - n_trials * chance)
        return slope, jnp.einsum("wcn,vcn->nwv", scaled * n_trials, jacobian)

    return Response(
        jax.jit(lambda *arrays: probabilities(*arrays)[0]),
        jax.jit(lambda *arrays: density(*arrays)[0]),
        jax.jit(slope_and_information),
    )
