"""A fitted mixture as the subgroup test sees it."""

import numpy as np
import xarray as xr

from oldnew.inference.fit import Fit
from oldnew.inference.prediction import replicate_counts
from oldnew.models.parameters import covariance
from oldnew.results.subgroups.sample import Sample, statistics


def gap_draws(mixture: Fit, row: np.ndarray | None = None) -> xr.DataArray:
    """Subgroup 1's lead in SDs within a subgroup: along a `row` over the weights, or where it is widest."""
    parameters = mixture.parameters()
    lead, within = parameters["mean"][..., 0, :] - parameters["mean"][..., 1, :], covariance(parameters)
    rows = (
        np.linalg.solve(within, lead[..., None])[..., 0] if row is None else np.broadcast_to(row, lead.shape)
    )
    spread = np.einsum("...i,...ij,...j", rows, within, rows) ** 0.5
    return xr.DataArray((rows * lead).sum(axis=-1) / spread, dims=("chain", "draw"))


def evidence_expected(mixture: Fit, sample: Sample, *, seed: int, data_sets: int = 200) -> np.ndarray:
    """The test's log likelihood ratio against one normal population, in data drawn from the mixture's posterior."""
    rng = np.random.default_rng(seed)
    located = (sample.locate(replicate_counts(mixture, rng).n) for _ in range(data_sets))
    return np.array([statistics(each).against_normal for each in located])
