"""The model that is sampled: the same posterior, with every normal effect standardised.

A pilot approximates the log-likelihood of an effect `t` as ``-t'Jt/2 + h't``. With its normal prior that gives
an approximate conditional posterior, and the sampler moves in its z-scores. The exact prior, likelihood
and Jacobian are what is added to the density, so a poor pilot costs speed and nothing else.
"""

from collections.abc import Mapping

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from pytensor.tensor import TensorVariable as Tensor

from oldnew.data.design import Design
from oldnew.models.cells import cell_probabilities, log_likelihood
from oldnew.models.declare import declare, fixed_effects
from oldnew.models.layout import nuisance_shift, predicted_shift
from oldnew.models.model import Model
from oldnew.models.populations import POPULATIONS, Components, declare_effects


def build_standardised(model: Model, design: Design, data: Mapping[str, Tensor]) -> pm.Model:
    """The PyMC model, up to a constant. `data` holds tensors of known shape for the layout and the pilot."""

    def declare_shape(root: Tensor) -> Tensor:
        z = pm.Flat("curve_z", shape=data["curve_pull"].type.shape)
        conditional = Conditional(root, data["curve_information"], z.type.shape[0])
        whitened = conditional.whiten @ conditional.deviation(data["curve_pull"], z)
        pm.Potential("curve_prior", design.n_old_cells * conditional.log_det - (whitened**2).sum() / 2)
        return whitened

    with pm.Model() as built:
        components = POPULATIONS[model.population](model, design, data, declare_shape)
        effects = _locations(model, design, data, components) | fixed_effects(model.priors, design, data)
        _participants(model, design, data, components, built["mean"], effects)
    return built


class Conditional:
    """The approximate conditional posterior of normal vectors with one prior and one information."""

    def __init__(self, prior_cholesky: Tensor, information: Tensor, size: int) -> None:
        self.whiten = pt.linalg.solve_triangular(prior_cholesky, np.eye(size), lower=True)
        root = pt.linalg.cholesky(self.whiten.T @ self.whiten + information)
        self.inverse_root = pt.linalg.solve_triangular(root, np.eye(size), lower=True)
        # The Jacobian, together with the prior's normalising constant.
        self.log_det = -pt.log(pt.diagonal(root) * pt.diagonal(prior_cholesky)).sum()

    def deviation(self, pull: Tensor, z: Tensor) -> Tensor:
        """The distance from the prior mean, where `pull` is the log-likelihood's slope at that mean."""
        return self.inverse_root.T @ (self.inverse_root @ pull + z)


def _scalars(
    name: str, centre: Tensor, spread: Tensor, estimate: Tensor, information: Tensor, shape: tuple[int, ...]
) -> Tensor:
    """Independent normal effects, each standardised by its own estimate and information."""
    shrink = 1 / pt.sqrt(1 + spread**2 * information)
    whitened = shrink * (shrink * spread * information * (estimate - centre) + pm.Flat(name, shape=shape))
    pm.Potential(f"{name}_prior", (pt.log(shrink) - whitened**2 / 2).sum())
    return centre + spread * whitened


def _locations(
    model: Model, design: Design, data: Mapping[str, Tensor], components: Components
) -> dict[str, Tensor]:
    """The grand mean with the studies integrated out, and then the studies given the grand mean."""
    estimate = data["study_estimate"] - components.shares @ components.offsets
    information, shape = data["study_information"], (design.n_cells,)
    study_sd = declare("study_sd", model.priors, "study_sd", shape) if "in_study" in data else 0
    weight = information / (1 + study_sd**2 * information)
    pooled = (weight * estimate).sum(axis=0) / weight.sum(axis=0)
    grand_mean = _scalars("grand_z", components.centre, components.spread, pooled, weight.sum(axis=0), shape)
    effects = declare_effects(components, grand_mean)
    if "in_study" in data:
        study = _scalars("study_z", 0, study_sd, estimate - grand_mean, information, information.type.shape)
        effects["study_effect"] = pm.Deterministic("study_effect", study)
    return effects


def _participants(
    model: Model,
    design: Design,
    data: Mapping[str, Tensor],
    components: Components,
    means: Tensor,
    effects: Mapping[str, Tensor],
) -> None:
    """Compute each participant's weights under every component from one z, and sum the joint densities."""
    z = pm.Flat("participant_z", shape=data["pull"].type.shape)
    information = data["information"]
    conditional = Conditional(components.cholesky, information, design.n_cells)
    shift = nuisance_shift(effects, data, design) + predicted_shift(effects, data) + pt.zeros_like(z)
    deviation = conditional.deviation(data["pull"] - information @ shift, z)
    whitened = conditional.whiten @ deviation
    # A component's mean moves everyone by the same amount.
    moves = conditional.deviation(-information @ means.T, 0)
    whitened_moves = conditional.whiten @ moves
    all_weights, joint = [], []
    for component in range(components.offsets.type.shape[0]):
        weights = shift + deviation + (means[component] + moves[:, component])[:, None]
        probabilities = cell_probabilities(model.definition, design, weights)
        prior = (
            pt.log(components.shares[component])
            - ((whitened + whitened_moves[:, component, None]) ** 2).sum(axis=0) / 2
        )
        all_weights.append(weights)
        joint.append(prior + log_likelihood(probabilities, data["n_old"], data["n_trials"]))
    pm.Deterministic("component_weights", pt.stack(all_weights))
    stacked = pm.Deterministic("joint", pt.stack(joint) + conditional.log_det)
    total = pt.logsumexp(stacked, axis=0) if len(joint) > 1 else stacked[0]
    # The z of someone who is held out, or who only pads the arrays, is standard normal and affects nothing.
    included = data["included"]
    pm.Potential("participants", (included * total - (1 - included) * (z**2).sum(axis=0) / 2).sum())
