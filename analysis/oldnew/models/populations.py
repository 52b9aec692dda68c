"""How participants' weights are spread. Each population declares its priors and returns normal components."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from pytensor.tensor import TensorVariable as Tensor
from scipy.linalg import helmert

from oldnew.data.design import Design
from oldnew.models.basis import matern32
from oldnew.models.declare import declare, mean_prior, participant_cholesky
from oldnew.models.model import Model

# Given the Cholesky factor of a curve's shape, declares the shape and returns it whitened.
DeclareShape = Callable[[Tensor], Tensor]

KERNEL_JITTER = 1e-8
UNIMODAL_STEPS = np.arange(6) - 2.5
# Equal normals less than 2 SDs apart merge into one peak. This is the square of the widest step.
UNIMODAL_WIDEST = 3.0


class Components(NamedTuple):
    """Normal components around a grand mean, whose own prior is normal with `centre` and `spread`."""

    shares: Tensor  # (component,)
    offsets: Tensor  # (component, weight)
    cholesky: Tensor  # (weight, weight), the same for all components
    centre: Tensor
    spread: Tensor
    curve: Tensor | None = None  # (knot, weight)


def normal(model: Model, design: Design, data: Mapping[str, Tensor], shape: DeclareShape) -> Components:
    return Components(
        pt.as_tensor(np.ones(1)),
        pt.as_tensor(np.zeros((1, design.n_cells))),
        participant_cholesky(model.priors, design, model.covariance),
        *mean_prior(model.priors, design),
    )


def mixture(model: Model, design: Design, data: Mapping[str, Tensor], shape: DeclareShape) -> Components:
    """Latent subgroups whose memory means have independent priors, written as their average and contrasts."""
    one, memory, size = normal(model, design, data, shape), _memory(design), model.subgroups
    spread = memory @ one.spread
    if model.ordering == "all":
        # Subgroup 1 is the higher on every weight but the phase contrasts after the first.
        is_phase = (design.weights["kind"] == "phase").to_numpy()
        sign = memory @ np.where(is_phase & (is_phase.cumsum() > 1), -1, 1)
        contrast = sign * pm.HalfNormal("subgroup_contrast", spread, shape=(1, len(spread)))
    else:
        contrast = pm.Normal("subgroup_contrast", 0, spread, shape=(size - 1, len(spread)))
    return one._replace(
        shares=pm.Dirichlet("shares", np.full(size, model.priors["share"].arguments["a"])),
        offsets=helmert(size).T @ contrast @ memory,
        spread=one.spread / np.where(memory.any(axis=0), size**0.5, 1),
    )


def unimodal(model: Model, design: Design, data: Mapping[str, Tensor], shape: DeclareShape) -> Components:
    """The normal population's mean and covariance, but skewed or flat along one direction.

    Its components lie in even steps along that direction, close enough to merge, with log-concave shares.
    """
    one = normal(model, design, data, shape)
    tilt, peak = pm.Normal("tilt", 0, 1), pm.HalfNormal("peak", 0.2)
    shares = pt.special.softmax(tilt * UNIMODAL_STEPS - peak * UNIMODAL_STEPS**2, axis=0)
    steps = UNIMODAL_STEPS - shares @ UNIMODAL_STEPS
    variance = shares @ steps**2
    # So wide a prior puts the step near its limit, where the shape is furthest from normal.
    direction = pm.Normal("direction", 0, 2.5, shape=design.n_old_cells) @ _memory(design)
    longest_squared = UNIMODAL_WIDEST / (1 + UNIMODAL_WIDEST * variance)
    step = one.cholesky @ direction * pt.sqrt(longest_squared / (1 + direction @ direction))
    within = one.cholesky @ one.cholesky.T - variance * pt.outer(step, step)
    return one._replace(shares=shares, offsets=pt.outer(steps, step), cholesky=pt.linalg.cholesky(within))


def gp(model: Model, design: Design, data: Mapping[str, Tensor], shape: DeclareShape) -> Components:
    """A curve over the covariates for each memory weight, all with one Matérn 3/2 kernel."""
    one, memory = normal(model, design, data, shape), _memory(design)
    length_scale = declare("length_scale", model.priors, "length_scale")
    amplitude = declare("amplitude", model.priors, "amplitude")
    distance, split = data["knot_distance"], data["knot_split"]
    kernel = matern32(distance / length_scale) + KERNEL_JITTER * np.eye(distance.type.shape[0])
    root = amplitude * pt.linalg.cholesky(split @ kernel @ split.T)
    whitened = shape(root[:-1, :-1]) @ memory
    # Given the shape, the curve's level is normal too, so it joins the prior of the grand mean.
    on_curve = memory.any(axis=0)
    own_mean = ~on_curve | model.gp_mean
    return one._replace(
        centre=own_mean * one.centre + root[-1, :-1] @ whitened,
        spread=pt.sqrt(own_mean * one.spread**2 + on_curve * root[-1, -1] ** 2),
        curve=root[:-1, :-1] @ whitened,
    )


POPULATIONS = {"normal": normal, "mixture": mixture, "unimodal": unimodal, "gp": gp}


def declare_effects(components: Components, grand_mean: Tensor) -> dict[str, Tensor]:
    """Name what every population reports, and return the curve's effect if there is one."""
    covariance = components.cholesky @ components.cholesky.T
    sd = pm.Deterministic("sd", pt.sqrt(pt.diagonal(covariance)))
    pm.Deterministic("correlation", covariance / pt.outer(sd, sd))
    pm.Deterministic("share", components.shares)
    pm.Deterministic("mean", grand_mean + components.offsets)
    return {} if components.curve is None else {"curve": pm.Deterministic("curve", components.curve)}


def _memory(design: Design) -> np.ndarray:
    """The matrix that picks the memory weights from all weights."""
    return np.eye(design.n_old_cells, design.n_cells)
