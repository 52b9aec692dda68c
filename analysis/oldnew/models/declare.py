"""The priors that populations are made of, declared in the current PyMC model."""

from collections.abc import Mapping

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from numpy.typing import NDArray
from pytensor.tensor import TensorVariable as Tensor
from scipy.linalg import helmert

from oldnew.data.design import Design
from oldnew.models.model import Covariance
from oldnew.models.priors import Priors


def declare(name: str, priors: Priors, prior: str, shape: tuple[int, ...] = ()) -> Tensor:
    family, arguments = priors[prior]
    return getattr(pm, family)(name, **arguments, shape=shape)


def mean_prior(priors: Priors, design: Design) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The centre and the SD of the normal prior on each weight's population mean."""
    names = [f"{row.part}_mean" if row.kind == "mean" else "effect" for row in design.weights.itertuples()]
    centre, spread = np.array([list(priors[name].arguments.values()) for name in names]).T
    return centre, spread


def correlation_cholesky(name: str, size: int, eta: float) -> Tensor:
    """An LKJ correlation matrix, from its partial correlations, which are independent and Beta distributed.

    Unlike `pm.LKJCholeskyCov`, this keeps the correlations apart from the SDs, so a small SD makes no funnel.
    """
    rows, columns = np.tril_indices(size, -1)
    shape = eta + (size - 2 - columns) / 2
    partial = 2 * pm.Beta(name, shape, shape) - 1
    # Constant matrices place the values and sum their predecessors: XLA runs that faster than indexing.
    place = np.zeros((size * size, len(rows)))
    place[rows * size + columns, np.arange(len(rows))] = 1
    precedes = np.zeros_like(place)
    for row, column in zip(*np.tril_indices(size), strict=True):
        precedes[row * size + column] = (rows == row) & (columns < column)
    remaining = pt.exp(precedes / 2 @ pt.log(1 - partial**2))
    return ((place @ partial + np.eye(size).ravel()) * remaining).reshape((size, size))


def participant_cholesky(priors: Priors, design: Design, covariance: Covariance) -> Tensor:
    """The Cholesky factor of the weights' covariance. Memory and bias are independent of each other."""
    blocks = []
    for part, size, form in (("memory", design.n_old_cells, covariance), ("bias", len(design.pools), "full")):
        sd = declare(f"{part}_sd", priors, "participant_sd", (1 if form == "spherical" else size,))
        correlated = form == "full" and size > 1
        eta = priors["correlation"].arguments["eta"]
        root = correlation_cholesky(f"{part}_partial", size, eta) if correlated else np.eye(size)
        blocks.append(sd[:, None] * root)
    corner = np.zeros((design.n_old_cells, len(design.pools)))
    return pt.concatenate(
        [pt.concatenate([blocks[0], corner], axis=1), pt.concatenate([corner.T, blocks[1]], axis=1)]
    )


def fixed_effects(priors: Priors, design: Design, data: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """The category effects, and the effects of fixed groups, which sum to zero for each weight."""
    effects = {}
    if "category_code" in data:
        effects["category_effect"] = declare("category_effect", priors, "category_effect", (2,))
    if "in_group" in data:
        n_groups = data["in_group"].type.shape[0]
        contrast = declare("group_contrast", priors, "group_effect", (n_groups - 1, design.n_cells))
        # So scaled, the difference between any two groups has the stated prior.
        effects["group_effect"] = pm.Deterministic("group_effect", helmert(n_groups).T / 2**0.5 @ contrast)
    return effects
