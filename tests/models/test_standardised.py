"""The sampled density is the textbook one plus the Jacobian, whatever the pilot says."""

import numpy as np
import pytensor
import pytensor.tensor as pt
import pytest
from pytensor.compile.mode import Mode
from scipy.special import logsumexp

from oldnew.inference.pilot import guidance
from oldnew.models.approximation import approximate
from oldnew.models.basis import matern32
from oldnew.models.graphs.populations import KERNEL_JITTER
from oldnew.models.graphs.standardised import build_standardised
from oldnew.models.graphs.textbook import build_textbook
from oldnew.models.multinomial import log_coefficients
from oldnew.models.parameters import covariance, expected_weights
from tests.experiments import KINDS, task_for

STANDARDISED = ("grand_z", "study_z", "curve_z", "item_z", "participant_z")


def evaluator(built, names):
    outputs = built.replace_rvs_by_values([built[name] for name in names])
    outputs = dict(zip(names, outputs, strict=True)) | ({"density": built.logp()} if "joint" in names else {})
    function = pytensor.function(
        built.value_vars, list(outputs.values()), mode=Mode("py", None), on_unused_input="ignore"
    )
    return lambda point: dict(zip(outputs, function(*(point[v.name] for v in built.value_vars)), strict=True))


def arbitrary_pilot(layout, rng, n_strata):
    pilot = guidance(approximate(layout, rounds=1), layout)
    pilot = {name: rng.uniform(0.5, 2, each.shape) for name, each in pilot.items() if "strata" not in name}
    for unit in ("participant", "item", "curve"):
        if f"{unit} pull" in pilot:
            (size, members), count = pilot[f"{unit} pull"].shape, 1 if unit == "curve" else n_strata
            roots = rng.normal(size=(count, size, size))
            pilot[f"{unit} information"] = roots @ roots.mT
            if count > 1:
                pilot[f"{unit} strata"] = np.eye(count)[:, np.arange(members) % count]
    return pilot


def textbook_effects(values, layout, component):
    """The textbook model's own z-scores, which give the same effects and weights."""
    arrays, varies = layout.arrays, layout.structure.varies
    deviations = values["component_weights"][component] - expected_weights(values, layout)[component]
    np.testing.assert_allclose(deviations[~varies], 0, atol=1e-9)
    root = np.linalg.cholesky(covariance(values)[varies][:, varies])
    z = {
        "grand_mean": values["mean"].mean(axis=0),
        "participant_z": np.linalg.solve(root, deviations[varies]),
    }
    if "study_effect" in values:
        z["study_z"] = values["study_effect"] / np.abs(values["study_sd"])
    if "item_effect" in values:
        z["item_z"] = np.linalg.solve(
            np.linalg.cholesky(covariance(values, "item_")), values["item_effect"].T
        )
    if "curve" in values:
        kernel = matern32(arrays["knot_distance"] / values["length_scale"])
        kernel = (
            arrays["knot_split"] @ (kernel + KERNEL_JITTER * np.eye(len(kernel))) @ arrays["knot_split"].T
        )
        root = values["amplitude"] * np.linalg.cholesky(kernel)[:-1, :-1]
        z["curve_z"] = np.linalg.solve(root, values["curve"][:, layout.structure.in_profile])
    return z


def without_signs(point, textbook):
    """Signed SDs as logs, with the partial correlations that keep the covariance; and the log of that Jacobian."""
    point, log_jacobian = dict(point), 0
    for variable in textbook.value_vars:
        if variable.name not in point and variable.name.endswith("_sd_log__"):
            name = variable.name.removesuffix("_sd_log__")
            sd, partial = point[f"{name}_sd"], f"{name}_partial_logodds__"
            point[variable.name] = np.log(np.abs(sd))
            # Two signs give the same SD.
            log_jacobian -= np.log(2 * np.abs(sd)).sum()
            if partial in point:
                point[partial] = point[partial] * np.sign(np.outer(sd, sd))[np.tril_indices(len(sd), -1)]
    return point, log_jacobian


@pytest.mark.parametrize(
    ("kind", "options", "n_strata"),
    [
        ("the paper's", {"population": "mixture", "formula": "memory ~ condition"}, 1),
        ("category, pooled", {"priors": {"participant_sd": "HalfStudentT(3, 1)"}}, 2),
        ("weights that do not vary", {"population": "mixture"}, 3),
        ("slopes that interact", {"items": True, "priors": {"item_sd": "Exponential(2)"}}, 2),
        ("curves", {"preset": "paper"}, 1),
        ("curves", {"model": "sdt"}, 2),
        ("two scales", {"model": "uvsd"}, 3),
        ("a tree with predictors", {"formulas": ["d1 ~ sex", "a ~ 1", "b ~ (0 | participant)"]}, 2),
    ],
)
def test_density_is_the_textbook_one_plus_the_jacobian(kind, options, n_strata):
    rng, (table, usual) = np.random.default_rng(3), KINDS[kind]
    few = table["participant"].isin(["p000", "p001", "p002", "p009", "p011"])
    layout = task_for(table[few & (table.index % 5 == 0)], **usual | options).layout()
    arrays = layout.arrays | arbitrary_pilot(layout, rng, n_strata)
    fast = build_standardised(layout.with_arrays({name: pt.as_tensor(each) for name, each in arrays.items()}))
    textbook = build_textbook(layout)
    named = evaluator(
        fast, [each.name for each in fast.deterministics + fast.free_RVs if each.name != "joint"]
    )
    densities = evaluator(fast, ["joint"]), evaluator(textbook, ["joint"])

    for component in range(layout.structure.model.subgroups):
        point = {variable.name: rng.normal(0, 0.4, variable.type.shape) for variable in fast.value_vars}

        def flat(at, component=component):
            return np.concatenate(
                [z.ravel() for z in textbook_effects(named(at), layout, component).values()]
            )

        # Given the other parameters the map is affine, so unit steps give its Jacobian exactly.
        steps = [
            flat(point | {name: point[name] + step.reshape(point[name].shape)})
            for name in STANDARDISED
            if name in point
            for step in np.eye(point[name].size)
        ]
        theirs, log_jacobian = without_signs(point, textbook)
        theirs |= textbook_effects(named(point), layout, component)
        log_jacobian += np.linalg.slogdet(steps - flat(point)).logabsdet
        ours, expected = (
            found["density"] - logsumexp(found["joint"], axis=0).sum() + found["joint"][component].sum()
            for found in (densities[0](point), densities[1](theirs))
        )
        constant = log_coefficients(layout).sum() - len(steps) * np.log(2 * np.pi) / 2
        assert ours + constant == pytest.approx(expected + log_jacobian, abs=1e-6)
