"""How participants' memory weights go together."""

import numpy as np
import pandas as pd
import xarray as xr

from oldnew.data.design import Design
from oldnew.inference.fit import Fit
from oldnew.models.parameters import overall_moments
from oldnew.results.estimates import COLUMNS, CORRELATION_ROPE, DRAW, estimate


def correlation_table(fit: Fit) -> pd.DataFrame:
    """One row for each pair of memory weights, `weight` coming before `other_weight` in the design.

    These are correlations within fixed groups, but over all latent subgroups. Those that the model holds at
    zero have no row.
    """
    design = fit.counts.design
    first, second = np.triu_indices(design.n_old_cells, 1)
    draws = _as_correlation(overall_moments(fit.parameters())[1])[..., first, second]
    varies = np.ptp(draws, axis=(0, 1)) > 1e-12
    table = (
        estimate(xr.DataArray(draws[..., varies], dims=(*DRAW, "pair")), rope=CORRELATION_ROPE)
        if varies.any()
        else pd.DataFrame(columns=COLUMNS)
    )
    names = design.weights.index
    labels = pd.DataFrame({"weight": names[first[varies]], "other_weight": names[second[varies]]})
    return labels.join(table[COLUMNS])


def coding_correlations(design: Design) -> pd.DataFrame:
    """The correlations that weights would have if the cells varied independently, and equally much.

    Examples
    --------
    >>> float(coding_correlations(Design(("a", "b", "c"))).loc["b vs a", "c vs b"].round(2))
    -0.5
    """
    names = design.weights.index
    return pd.DataFrame(_as_correlation(design.contrasts @ design.contrasts.T), names, names)


def mean_memory_weights(fit: Fit) -> pd.DataFrame:
    """Each participant's posterior mean memory weights, without study and category effects."""
    weights = fit.participants["weights"].isel(weight=slice(fit.counts.design.n_old_cells))
    return weights.astype(float).mean(DRAW).to_pandas().loc[fit.task.included]


def _as_correlation(covariance: np.ndarray) -> np.ndarray:
    sd = np.sqrt(np.diagonal(covariance, axis1=-2, axis2=-1))
    return covariance / (sd[..., :, None] * sd[..., None, :])
