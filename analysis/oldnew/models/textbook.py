"""The model in its usual non-centred form: for prior prediction, and as the baseline of tests and benchmarks."""

import pandas as pd
import pymc as pm
import pytensor.tensor as pt
from pytensor.tensor import TensorVariable as Tensor

from oldnew.data.counts import Counts
from oldnew.models.cells import cell_probabilities
from oldnew.models.declare import declare, fixed_effects
from oldnew.models.layout import lay_out, nuisance_shift, predicted_shift
from oldnew.models.model import Model
from oldnew.models.populations import POPULATIONS, declare_effects


def build_textbook(model: Model, counts: Counts, covariates: pd.DataFrame | None = None) -> pm.Model:
    """An ordinary PyMC model of these counts, which `pm.sample` can sample."""
    design = counts.design
    data = {name: pt.as_tensor(values) for name, values in lay_out(counts, covariates).items()}

    def declare_shape(root: Tensor) -> Tensor:
        return pm.Normal("curve_z", shape=(data["basis"].type.shape[0], design.n_old_cells))

    with pm.Model() as built:
        components = POPULATIONS[model.population](model, design, data, declare_shape)
        grand_mean = pm.Normal("grand_mean", components.centre, components.spread, shape=design.n_cells)
        effects = fixed_effects(model.priors, design, data) | declare_effects(components, grand_mean)
        if "in_study" in data:
            study_sd = declare("study_sd", model.priors, "study_sd", (design.n_cells,))
            study_z = pm.Normal("study_z", shape=(len(counts.studies), design.n_cells))
            effects["study_effect"] = pm.Deterministic("study_effect", study_sd * study_z)
        own = components.cholesky @ pm.Normal("participant_z", shape=(design.n_cells, len(counts)))
        own += nuisance_shift(effects, data, design) + predicted_shift(effects, data)
        by_component = []
        for component in range(components.offsets.type.shape[0]):
            probabilities = cell_probabilities(
                model.definition, design, built["mean"][component, :, None] + own
            )
            answers = pm.logp(pm.Binomial.dist(counts.n_trials.T, probabilities), counts.n_old.T)
            by_component.append(pt.log(components.shares[component]) + answers.sum(axis=0))
        joint = pm.Deterministic("joint", pt.stack(by_component))
        pm.Potential("answers", pt.logsumexp(joint, axis=0).sum())
    return built
