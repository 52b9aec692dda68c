"""How participants' memory weights go together."""

import numpy as np
import pandas as pd

from oldnew.inference.fit import Fit
from oldnew.models.parameters import overall_moments
from oldnew.models.structure import Structure
from oldnew.results.estimates import CORRELATION_ROPE, DRAW, estimate


def memory_labels(structure: Structure) -> pd.Index:
    return pd.Index(structure.labels, name="weight")[structure.of_parameter("memory")]


def correlation_table(fit: Fit) -> pd.DataFrame:
    """A row of `estimate` for each pair of memory weights, `weight` coming before `other_weight` in the model.

    These are correlations within fixed groups, but over all latent subgroups. Those that the model holds at
    zero have no row.
    """
    memory, names = fit.structure.of_parameter("memory"), memory_labels(fit.structure)
    first, second = np.triu_indices(len(names), 1)
    covariance = overall_moments(fit.parameters())[1][..., memory, :][..., memory]
    table = estimate(_as_correlation(covariance)[..., first, second], rope=CORRELATION_ROPE)
    pairs = pd.DataFrame({"weight": names[first], "other_weight": names[second]})
    return pairs.join(table)[table["sd"] > 1e-12].reset_index(drop=True)


def coding_correlations(structure: Structure) -> pd.DataFrame:
    """The correlations that the memory weights would have if the cells varied independently, and equally much."""
    contrasts = np.linalg.inv(structure.to_cells("memory")[:, structure.of_parameter("memory")])
    names = memory_labels(structure)
    return pd.DataFrame(_as_correlation(contrasts @ contrasts.T), names, names)


def mean_memory_weights(fit: Fit) -> pd.DataFrame:
    """Each participant's posterior mean memory weights, without study and category effects."""
    weights = fit.participants["weights"].sel(weight=memory_labels(fit.structure))
    return weights.astype(float).mean(DRAW).to_pandas().loc[fit.task.included]


def _as_correlation(covariance: np.ndarray) -> np.ndarray:
    sd = np.sqrt(np.diagonal(covariance, axis1=-2, axis2=-1))
    return covariance / (sd[..., :, None] * sd[..., None, :])
