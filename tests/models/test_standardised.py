"""The sampled density is the textbook one plus the Jacobian, whatever the pilot says."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytensor
import pytensor.tensor as pt
import pytest
from pytensor.compile.mode import Mode
from scipy.special import logsumexp
from scipy.stats import binom

from oldnew.data.design import Design
from oldnew.data.plan import plan_counts
from oldnew.models.basis import matern32
from oldnew.models.layout import lay_out
from oldnew.models.model import Model
from oldnew.models.parameters import covariance, expected_weights
from oldnew.models.populations import KERNEL_JITTER
from oldnew.models.standardised import build_standardised
from oldnew.models.textbook import build_textbook

DESIGN = Design(conditions=("a", "b"))
STANDARDISED = ("grand_z", "study_z", "curve_z", "participant_z")


def evaluator(built, outputs):
    function = pytensor.function(built.value_vars, outputs, mode=Mode("py", None), on_unused_input="ignore")
    return lambda point: function(*(point[variable.name] for variable in built.value_vars))


def arbitrary_pilot(rng, data):
    def information(size):
        root = rng.normal(size=(size, size))
        return root @ root.T

    pilot = {"information": information(4), "pull": rng.normal(size=(4, 4)), "included": np.ones(4)}
    pilot |= {"study_estimate": rng.normal(size=(2, 4)), "study_information": rng.uniform(1, 9, (2, 4))}
    return pilot | {"curve_information": information(3), "curve_pull": rng.normal(size=(3, 2))}


def textbook_coordinates(values, data, component):
    """The textbook model's own parameters, which give the same effects and weights."""
    deviations = values["component_weights"][component] - expected_weights(values, data, DESIGN)[component]
    share = values["share"] if len(values["share"]) != 2 else np.full(2, 0.5)
    coordinates = {
        "grand_mean": share @ values["mean"],
        "study_z": values["study_effect"] / values["study_sd"],
        "participant_z": np.linalg.solve(np.linalg.cholesky(covariance(values)), deviations),
    }
    if "curve" in values:
        kernel = matern32(data["knot_distance"] / values["length_scale"]) + KERNEL_JITTER * np.eye(4)
        root = values["amplitude"] * np.linalg.cholesky(data["knot_split"] @ kernel @ data["knot_split"].T)
        coordinates["curve_z"] = np.linalg.solve(root[:-1, :-1], values["curve"][:, :2])
    return coordinates


@pytest.mark.parametrize(
    ("preset", "likelihood", "population"),
    [
        ("paper", "2ht", "normal"),
        ("default", "sdt", "normal"),
        ("paper", "1ht", "mixture"),
        ("default", "2ht", "unimodal"),
        ("paper", "2ht", "gp"),
        ("default", "1ht", "gp"),
    ],
)
def test_density_is_the_textbook_one_plus_the_jacobian(preset, likelihood, population):
    rng, model = np.random.default_rng(3), Model.preset(preset, likelihood=likelihood, population=population)
    plan = plan_counts(DESIGN, (2, 2), trials=9, categories=("x", "y"))
    people = plan.participants.assign(group=["g", "h", "h", "g"])
    counts = replace(plan, n_old=rng.binomial(plan.n_trials, 0.5), participants=people, groups=("g", "h"))
    covariates = pd.DataFrame({"x": [0.0, 1, 3, 7]}) if population == "gp" else None
    data = lay_out(counts, covariates)
    arrays = {name: pt.as_tensor(values) for name, values in (data | arbitrary_pilot(rng, data)).items()}
    fast, textbook = build_standardised(model, DESIGN, arrays), build_textbook(model, counts, covariates)
    names = [variable.name for variable in fast.deterministics + fast.free_RVs]
    named = evaluator(fast, fast.replace_rvs_by_values([fast[name] for name in names]))
    densities = [
        evaluator(built, [built.logp(), *built.replace_rvs_by_values([built["joint"]])])
        for built in (fast, textbook)
    ]

    for component in (0, -1):
        point = {variable.name: rng.normal(0, 0.4, variable.type.shape) for variable in fast.value_vars}

        def mapped(at, component=component):
            return textbook_coordinates(dict(zip(names, named(at), strict=True)), data, component)

        def flat(at):
            return np.concatenate([values.ravel() for values in mapped(at).values()])

        # Given the other parameters the map is affine, so unit steps give its Jacobian exactly.
        jacobian = [
            flat(point | {name: point[name] + step.reshape(point[name].shape)}) - flat(point)
            for name in STANDARDISED
            if name in point
            for step in np.eye(point[name].size)
        ]
        ours, theirs = (
            total - logsumexp(joint, axis=0).sum() + joint[component].sum()
            for total, joint in (densities[0](point), densities[1](point | mapped(point)))
        )
        ways = binom.logpmf(counts.n_old, counts.n_trials, 0.5).sum() + counts.n_trials.sum() * np.log(2)
        constant = ways - len(jacobian) * np.log(2 * np.pi) / 2
        assert ours + constant == pytest.approx(theirs + np.linalg.slogdet(jacobian)[1], abs=1e-6)
