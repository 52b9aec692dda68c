"""The priors that models are made of, declared in the current PyMC model. Their numbers are among the data."""

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from pytensor.tensor import TensorVariable as Tensor

from oldnew.models.layout import Layout
from oldnew.models.parameters import between_effects

MIRRORED = {"HalfNormal": "Normal", "HalfStudentT": "StudentT"}


def declare(
    name: str, layout: Layout, prior: str, shape: tuple[int, ...] = (), *, signed: bool = False
) -> Tensor:
    """An SD that is `signed` gets its prior mirrored at zero, if that peaks there.

    The sign changes no covariance's probability. A chain then passes smoothly through zero, where the logarithm
    would have a long tail to explore.
    """
    distribution, arguments = layout.structure.model.priors[prior]
    distribution = MIRRORED.get(distribution, distribution) if signed else distribution
    numbers = {argument: layout.arrays[f"prior {prior}"][place] for place, argument in enumerate(arguments)}
    return getattr(pm, distribution)(name, **numbers, shape=shape)


def correlation_cholesky(name: str, size: int, eta: Tensor) -> Tensor:
    """An LKJ correlation matrix, from its partial correlations, which are independent and Beta distributed.

    Unlike `pm.LKJCholeskyCov`, this keeps the correlations apart from the SDs, so a small SD makes no funnel.
    """
    rows, columns = np.tril_indices(size, -1)
    shape = eta + (size - 2 - columns) / 2
    partial = 2 * pm.Beta(name, shape, shape, shape=len(rows)) - 1
    # Products with constant matrices place the values and sum their predecessors, faster than indexing does.
    placed = (np.eye(size)[:, rows] * partial) @ np.eye(size)[columns]
    remaining = pt.exp(pt.log(1 - placed**2) @ np.triu(np.full((size, size), 0.5), 1))
    return (placed + np.eye(size)) * remaining


def cholesky(
    name: str, layout: Layout, prior: str, size: int, *, correlated: bool, signed: bool, one_sd: bool = False
) -> Tensor:
    sd = declare(f"{name}_sd", layout, prior, (1 if one_sd else size,), signed=signed)
    if not correlated or size == 1:
        return sd[:, None] * np.eye(size)
    return sd[:, None] * correlation_cholesky(f"{name}_partial", size, layout.arrays["prior correlation"][0])


def participant_cholesky(layout: Layout, *, signed: bool) -> Tensor:
    """A root of the weights' covariance, as (weight, weight that varies)."""
    structure, form = layout.structure, layout.structure.model.covariance
    varies, each = structure.varies, np.eye(len(structure.weights))
    if form in ("joint", "independent"):
        blocks = {"participant": (varies, form == "joint", False)}
    else:
        blocks = {
            "memory": (varies & structure.in_profile, form == "full", form == "spherical"),
            "bias": (varies & ~structure.in_profile, True, False),
        }
    roots = []
    for name, (among, correlated, one_sd) in blocks.items():
        if among.any():
            root = cholesky(
                name,
                layout,
                "participant_sd",
                int(among.sum()),
                correlated=correlated,
                signed=signed,
                one_sd=one_sd,
            )
            roots.append(root if among.all() else each[:, among] @ root)
    return pt.concatenate(roots, axis=1)


def item_cholesky(layout: Layout, *, signed: bool = False) -> Tensor:
    correlated = layout.structure.model.covariance != "independent"
    root = cholesky(
        "each_item", layout, "item_sd", len(layout.structure.item_parts), correlated=correlated, signed=signed
    )
    name_spread(root, "item_")
    return root


def name_spread(root: Tensor, of: str = "", varies: np.ndarray | None = None) -> None:
    """Record the SDs and the correlations. A weight that does not vary correlates with no other."""
    fixed = np.zeros(1) if varies is None else ~varies * 1.0
    covariance = root @ root.T
    sd = pm.Deterministic(f"{of}sd", pt.sqrt((root**2).sum(axis=1)))
    pm.Deterministic(f"{of}correlation", (covariance + np.diag(fixed)) / pt.outer(sd + fixed, sd + fixed))


def fixed_effects(layout: Layout) -> dict[str, Tensor]:
    """The category effects, and those between participants. A factor's sum to zero for each weight."""
    structure, effects = layout.structure, {}
    if "category_code" in layout.arrays:
        effects["category_effect"] = declare(
            "category_effect", layout, "category_effect", (len(structure.parts),)
        )
    if structure.shifts:
        centre, spread = (layout.arrays["prior means"][row, len(structure.weights) :] for row in (0, 1))
        coefficients = pm.Normal("between", centre, spread, shape=len(structure.shifts))
        effects |= {
            name: pm.Deterministic(name, each)
            for name, each in between_effects(structure, coefficients).items()
        }
    return effects
