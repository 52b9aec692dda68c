"""From participants' weights to the probability of their answers."""

import pytensor.tensor as pt
from pytensor.tensor import TensorVariable as Tensor

from oldnew.data.design import Design
from oldnew.models.likelihoods import Likelihood

# Keeps logarithms finite where a probability rounds to 0 or 1.
MARGIN = 1e-15


def cell_probabilities(likelihood: Likelihood, design: Design, weights: Tensor) -> Tensor:
    """The probability of "old" as (cell, participant), from weights as (weight, participant)."""
    n_old, n_pools = design.n_old_cells, len(design.pools)
    values = design.matrix @ weights
    old, new = likelihood.probabilities(
        values[:n_old].reshape((n_pools, n_old // n_pools, -1)), values[n_old:].reshape((n_pools, 1, -1))
    )
    return MARGIN + (1 - 2 * MARGIN) * pt.concatenate([old.reshape((n_old, -1)), new.reshape((n_pools, -1))])


def log_likelihood(probabilities: Tensor, n_old: Tensor, n_trials: Tensor) -> Tensor:
    """Each participant's binomial log-likelihood, without the binomial coefficients."""
    return (n_old * pt.log(probabilities) + (n_trials - n_old) * pt.log(1 - probabilities)).sum(axis=0)
