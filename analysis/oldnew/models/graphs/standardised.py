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

from oldnew.models.graphs.declare import declare, fixed_effects, item_cholesky
from oldnew.models.graphs.populations import Components, declare_effects, declare_population
from oldnew.models.layout import Layout
from oldnew.models.multinomial import log_likelihood
from oldnew.models.parameters import nuisance_shift, predicted_shift


def build_standardised(layout: Layout) -> pm.Model:
    """The PyMC model, up to a constant. The layout's arrays, with the pilot's, are tensors of known shape."""
    arrays = layout.arrays

    def declare_shape(root: Tensor) -> Tensor:
        z = pm.Flat("curve_z", shape=arrays["curve pull"].type.shape)
        curves = Conditional(root, arrays, "curve", z.type.shape[0])
        whitened = curves.whitened(arrays["curve pull"], 0, z)
        pm.Potential("curve_prior", (curves.log_det - (whitened**2).sum(axis=0) / 2).sum())
        return whitened

    with pm.Model() as built:
        components = declare_population(layout, declare_shape, signed=True)
        effects = _locations(layout, components) | fixed_effects(layout)
        if layout.structure.item_parts:
            effects["item_effect"] = _items(layout)
        _participants(layout, components, built["mean"], effects)
    return built


class Conditional:
    """The approximate conditional posterior of many normal vectors with one prior, in terms of its z-scores.

    The vectors fall into a few strata, each with one information matrix, as one for each would take too long.
    """

    def __init__(self, prior_root: Tensor, arrays: Mapping[str, Tensor], name: str, size: int) -> None:
        informations, self.members = arrays[f"{name} information"], arrays.get(f"{name} strata")
        self.maps, log_dets = [], []
        # In reverse order, the map from z to the effect ceases to depend on the prior as the data outweigh it.
        reverse = np.eye(size)[::-1]
        flipped = prior_root @ reverse
        for stratum in range(informations.type.shape[0]):
            weighted = flipped.T @ informations[stratum]
            root = pt.linalg.cholesky(np.eye(size) + weighted @ flipped)
            inverse = pt.linalg.solve_triangular(root, np.eye(size), lower=True)
            spread = reverse @ inverse.T
            self.maps.append((spread, spread @ inverse @ flipped.T, spread @ inverse @ weighted))
            log_dets.append(-pt.log(pt.diagonal(root)).sum())
        # The Jacobian, together with the prior's normalising constant.
        self.log_det = self._own(log_dets)

    def whitened(self, pull: Tensor, mean: Tensor | int, z: Tensor) -> Tensor:
        """The prior's z-scores, where `pull` is the log-likelihood's slope at zero and `mean` the prior's mean."""
        given = pt.concatenate([z, pull] if isinstance(mean, int) else [z, pull, -mean])
        return self._own(
            [pt.concatenate(maps[: 2 if isinstance(mean, int) else 3], 1) @ given for maps in self.maps]
        )

    def moved(self, step: Tensor) -> Tensor:
        """How the prior's z-scores change when everyone's mean moves by a column."""
        return self._own([-by_mean @ step for _, _, by_mean in self.maps])

    def _own(self, by_stratum: list[Tensor]) -> Tensor:
        if self.members is None:
            return by_stratum[0]
        return sum(each * self.members[stratum] for stratum, each in enumerate(by_stratum))


def _scalars(
    name: str, centre: Tensor, spread: Tensor, estimate: Tensor, information: Tensor, shape: tuple[int, ...]
) -> Tensor:
    """Independent normal effects, each standardised by its own estimate and information."""
    shrink = 1 / pt.sqrt(1 + spread**2 * information)
    whitened = shrink * (shrink * spread * information * (estimate - centre) + pm.Flat(name, shape=shape))
    pm.Potential(f"{name}_prior", (pt.log(shrink) - whitened**2 / 2).sum())
    return centre + spread * whitened


def _locations(layout: Layout, components: Components) -> dict[str, Tensor]:
    """The grand mean with the studies integrated out, and then the studies given the grand mean."""
    arrays, shape = layout.arrays, (len(layout.structure.weights),)
    estimate = arrays["study estimate"] - components.shares @ components.offsets
    information = arrays["study information"]
    study_sd = declare("study_sd", layout, "study_sd", shape) if "in_study" in arrays else 0
    weight = information / (1 + study_sd**2 * information)
    pooled = (weight * estimate).sum(axis=0) / weight.sum(axis=0)
    grand_mean = _scalars("grand_z", components.centre, components.spread, pooled, weight.sum(axis=0), shape)
    effects = declare_effects(layout, components, grand_mean)
    if "in_study" in arrays:
        study = _scalars("study_z", 0, study_sd, estimate - grand_mean, information, information.type.shape)
        effects["study_effect"] = pm.Deterministic("study_effect", study)
    return effects


def _items(layout: Layout) -> Tensor:
    root, pull = item_cholesky(layout, signed=True), layout.arrays["item pull"]
    items = Conditional(root, layout.arrays, "item", pull.type.shape[0])
    whitened = items.whitened(pull, 0, pm.Flat("item_z", shape=pull.type.shape))
    pm.Potential("items", (items.log_det - (whitened**2).sum(axis=0) / 2).sum())
    return pm.Deterministic("item_effect", (root @ whitened).T)


def _participants(
    layout: Layout, components: Components, means: Tensor, effects: Mapping[str, Tensor]
) -> None:
    """Compute each participant's weights under every component from one z, and sum the joint densities."""
    pull, included, root = layout.arrays["participant pull"], layout.arrays["included"], components.cholesky
    z = pm.Flat("participant_z", shape=(int(layout.structure.varies.sum()), pull.type.shape[1]))
    people = Conditional(root, layout.arrays, "participant", z.type.shape[0])
    first = means[0, :, None] + nuisance_shift(effects, layout) + predicted_shift(effects, layout)
    in_first = people.whitened(pull, first + pt.zeros_like(pull), z)
    at_first, all_weights, joint = first + root @ in_first, [], []
    for component in range(layout.structure.model.subgroups):
        weights, whitened = at_first, in_first
        if component:
            step = (means[component] - means[0])[:, None]
            weights, whitened = weights + step + root @ people.moved(step), whitened + people.moved(step)
        prior = pt.log(components.shares[component]) - (whitened**2).sum(axis=0) / 2
        all_weights.append(weights)
        joint.append(prior + log_likelihood(layout, weights, effects))
    pm.Deterministic("component_weights", pt.stack(all_weights))
    stacked = pm.Deterministic("joint", pt.stack(joint) + people.log_det)
    total = pt.logsumexp(stacked, axis=0) if len(joint) > 1 else stacked[0]
    # The z of someone who is held out, or who only pads the arrays, is standard normal and affects nothing.
    pm.Potential("participants", (included * total - (1 - included) * (z**2).sum(axis=0) / 2).sum())
