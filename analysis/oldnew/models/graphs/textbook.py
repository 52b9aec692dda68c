"""The model in its usual non-centred form: for prior prediction, and as the baseline of tests and benchmarks."""

import pymc as pm
import pytensor.tensor as pt
from pytensor.tensor import TensorVariable as Tensor

from oldnew.models.graphs.declare import declare, fixed_effects, item_cholesky
from oldnew.models.graphs.populations import declare_effects, declare_population
from oldnew.models.layout import Layout
from oldnew.models.multinomial import log_coefficients, log_likelihood
from oldnew.models.parameters import nuisance_shift, predicted_shift


def build_textbook(layout: Layout) -> pm.Model:
    """An ordinary PyMC model of these answers, which `pm.sample` can sample."""
    structure, arrays, ways = layout.structure, layout.arrays, log_coefficients(layout)
    size, layout = (
        len(structure.weights),
        layout.with_arrays({name: pt.as_tensor(arrays[name]) for name in arrays}),
    )

    def declare_shape(root: Tensor) -> Tensor:
        return pm.Normal("curve_z", shape=(len(arrays["basis"]), structure.in_profile.sum()))

    with pm.Model() as built:
        components = declare_population(layout, declare_shape)
        grand_mean = pm.Normal("grand_mean", components.centre, components.spread, shape=size)
        effects = fixed_effects(layout) | declare_effects(layout, components, grand_mean)
        if "in_study" in arrays:
            study_sd = declare("study_sd", layout, "study_sd", (size,))
            study_z = pm.Normal("study_z", shape=(len(arrays["in_study"]), size))
            effects["study_effect"] = pm.Deterministic("study_effect", study_sd * study_z)
        if structure.item_parts:
            item_z = pm.Normal("item_z", shape=(len(structure.item_parts), len(layout.items)))
            effects["item_effect"] = (item_cholesky(layout) @ item_z).T
        own = components.cholesky @ pm.Normal("participant_z", shape=(structure.varies.sum(), len(ways)))
        own += nuisance_shift(effects, layout) + predicted_shift(effects, layout)
        by_component = [
            pt.log(components.shares[component])
            + log_likelihood(layout, built["mean"][component, :, None] + own, effects)
            for component in range(structure.model.subgroups)
        ]
        joint = pm.Deterministic("joint", pt.stack(by_component) + ways)
        pm.Potential("answers", (pt.logsumexp(joint, axis=0) if len(by_component) > 1 else joint).sum())
    return built
