"""How participants' weights are spread. Each population declares its priors and returns normal components."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from pytensor.tensor import TensorVariable as Tensor
from scipy.linalg import helmert

from oldnew.models.basis import matern32
from oldnew.models.graphs.declare import declare, name_spread, participant_cholesky
from oldnew.models.layout import Layout

# Given the Cholesky factor of a curve's shape, declares the shape and returns it whitened.
DeclareShape = Callable[[Tensor], Tensor]
KERNEL_JITTER = 1e-8


class Components(NamedTuple):
    """Normal components around a grand mean, whose own prior is normal with `centre` and `spread`."""

    shares: Tensor  # (component,)
    offsets: Tensor  # (component, weight)
    cholesky: Tensor  # (weight, weight that varies), the same for all components
    centre: Tensor
    spread: Tensor
    curve: Tensor | None = None  # (knot, weight)


def declare_population(layout: Layout, shape: DeclareShape, *, signed: bool = False) -> Components:
    population, components = layout.structure.model.population, normal(layout, signed=signed)
    if population.has_subgroups:
        return mixture(layout, components)
    return gaussian_process(layout, components, shape) if population.has_curves else components


def normal(layout: Layout, *, signed: bool) -> Components:
    size = len(layout.structure.weights)
    centre, spread = (layout.arrays["prior means"][row, :size] for row in (0, 1))
    only = pt.as_tensor(np.ones(1)), pt.as_tensor(np.zeros((1, size)))
    return Components(*only, participant_cholesky(layout, signed=signed), centre, spread)


def mixture(layout: Layout, one: Components) -> Components:
    """Latent subgroups whose memory means have independent priors, written as their average and contrasts."""
    structure, size = layout.structure, layout.structure.model.subgroups
    memory = np.eye(len(structure.weights))[structure.in_profile]
    spread = memory @ one.spread
    if structure.model.ordered:
        # Subgroup 1 is the higher on every weight but the phase contrasts after the first.
        is_phase = np.array([weight.term == ("phase",) for weight in structure.weights])
        sign = memory @ np.where(is_phase & (is_phase.cumsum() > 1), -1, 1)
        contrast = sign * pm.HalfNormal("subgroup_contrast", spread, shape=(1, len(memory)))
    else:
        contrast = pm.Normal("subgroup_contrast", 0, spread, shape=(size - 1, len(memory)))
    return one._replace(
        shares=pm.Dirichlet("shares", np.ones(size) * layout.arrays["prior share"][0], shape=size),
        offsets=helmert(size).T @ contrast @ memory,
        spread=one.spread / np.where(structure.in_profile, size**0.5, 1),
    )


def gaussian_process(layout: Layout, one: Components, shape: DeclareShape) -> Components:
    """A curve over the covariates for each memory weight, all with one Matérn 3/2 kernel."""
    on_curve = layout.structure.in_profile
    length_scale, amplitude = (declare(name, layout, name) for name in ("length_scale", "amplitude"))
    distance, split = layout.arrays["knot_distance"], layout.arrays["knot_split"]
    kernel = matern32(distance / length_scale) + KERNEL_JITTER * np.eye(distance.type.shape[0])
    root = amplitude * pt.linalg.cholesky(split @ kernel @ split.T)
    whitened = shape(root[:-1, :-1]) @ np.eye(len(on_curve))[on_curve]
    # Given the shape, the curve's level is normal too, so it joins the prior of the grand mean.
    own_mean = ~on_curve | layout.structure.model.gp_mean
    return one._replace(
        centre=own_mean * one.centre + root[-1, :-1] @ whitened,
        spread=pt.sqrt(own_mean * one.spread**2 + on_curve * root[-1, -1] ** 2),
        curve=root[:-1, :-1] @ whitened,
    )


def declare_effects(layout: Layout, components: Components, grand_mean: Tensor) -> dict[str, Tensor]:
    """Name what every population reports, and return the curve's effect if there is one."""
    name_spread(components.cholesky, varies=layout.structure.varies)
    pm.Deterministic("share", components.shares)
    pm.Deterministic("mean", grand_mean + components.offsets)
    return {} if components.curve is None else {"curve": pm.Deterministic("curve", components.curve)}
