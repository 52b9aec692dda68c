"""The probability of each participant's answers, with their own weights integrated out.

That is how well the population alone predicts someone whom it has not seen. The integral is taken by importance
sampling around a normal approximation that follows each draw, so it holds where an SD is close to zero.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln, logsumexp

from oldnew.data.design import Design
from oldnew.inference.pilot import Pilot
from oldnew.models.layout import Arrays
from oldnew.models.likelihoods import Likelihood
from oldnew.models.parameters import Parameters, covariance, expected_weights
from oldnew.models.response import response

# A likelihood flattens towards floor and ceiling, so the proposal trusts only part of its curvature.
TRUST = 0.85


def score_participants(
    likelihood: Likelihood, design: Design, data: Arrays, pilot: Pilot, draws: Sequence[Parameters]
) -> NDArray[np.float64]:
    """Log probabilities as (draw, participant).

    All draws share a few points, so the scores vary smoothly between them. The error of those points is nearly
    the same for every draw; it is measured with fresh points at every third draw, and taken off.
    """
    n_old, n_trials = data["n_old"], data["n_trials"]
    n_points = 4 * max(design.n_cells, 8)
    repeated = np.repeat(n_old, n_points, axis=1), np.repeat(n_trials, n_points, axis=1)
    log_likelihood = response(likelihood, design).log_likelihood
    information = TRUST * pilot.information
    pull = information @ pilot.modes[..., None] + pilot.slopes[..., None]

    def score(parameters: Parameters, half: NDArray[np.float64]) -> NDArray[np.float64]:
        z = np.concatenate([half, -half], axis=-1)
        prior_root = np.linalg.cholesky(covariance(parameters))
        whiten = np.linalg.inv(prior_root)
        root = np.linalg.inv(np.linalg.cholesky(whiten.T @ whiten + information)).mT
        log_det = np.log(np.diagonal(root, axis1=1, axis2=2) / np.diag(prior_root)).sum(axis=1)
        terms = []
        for share, mean in zip(parameters["share"], expected_weights(parameters, data, design), strict=True):
            mean = mean.T[..., None]
            deviation = root @ (root.mT @ (pull - information @ mean) + z)
            weights = (mean + deviation).transpose(1, 0, 2).reshape(design.n_cells, -1)
            answers = np.asarray(log_likelihood(weights, *repeated)).reshape(-1, n_points)
            terms.append(np.log(share) + answers + (z**2 - (whiten @ deviation) ** 2).sum(axis=1) / 2)
        return logsumexp(np.hstack(terms), axis=1) + log_det - np.log(n_points)

    # One seed for every model, so that what error is left cancels in a comparison.
    rng, shape = np.random.default_rng(0), (n_old.shape[1], design.n_cells, n_points // 2)
    shared = rng.normal(size=shape)
    shared = np.linalg.solve(np.linalg.cholesky(shared @ shared.mT / shape[-1]), shared)
    scores = np.array([score(parameters, shared) for parameters in draws])
    errors = np.array([score(parameters, rng.normal(size=shape)) for parameters in draws[::3]]) - scores[::3]
    ways = gammaln(n_trials + 1) - gammaln(n_old + 1) - gammaln(n_trials - n_old + 1)
    return scores + logsumexp(errors, axis=0, b=1 / len(errors)) + ways.sum(axis=0)
