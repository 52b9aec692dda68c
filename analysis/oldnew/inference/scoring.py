"""The probability of each participant's answers, with their own weights integrated out.

That is how well the population alone predicts someone whom it has not seen. The integral is taken by importance
sampling around a normal approximation that follows each draw, so it holds where an SD is close to zero.
"""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from scipy.special import logsumexp

from oldnew.models.conditional import Local, Values, posterior_root
from oldnew.models.layout import Layout
from oldnew.models.multinomial import log_coefficients, log_likelihood
from oldnew.models.parameters import Parameters, covariance, expected_weights

# A likelihood flattens towards floor and ceiling, so the proposal trusts only part of its curvature.
TRUST = 0.85


def score_participants(
    layout: Layout, local: Local, draws: Sequence[Parameters], each: Callable[..., Iterable] = map
) -> Values:
    """Log probabilities as (draw, participant). `each` maps a function over the draws.

    All draws share a few points, so the scores vary smoothly between them. The error of those points is nearly
    the same for every draw; it is measured with fresh points at every third draw, and taken off.
    """
    varies, local = layout.structure.varies, local._replace(information=TRUST * local.information)
    size, pull = varies.sum(), local.pull
    n_points = 4 * max(size, 8)

    def score(parameters: Parameters, halves: list[Values]) -> Values:
        prior_root = np.eye(len(varies))[:, varies] @ np.linalg.cholesky(
            covariance(parameters)[varies][:, varies]
        )
        root = posterior_root(local.information, prior_root)
        z = np.concatenate([part for half in halves for part in (half, -half)], axis=-1)
        terms = []
        for share, mean in zip(parameters["share"], expected_weights(parameters, layout), strict=True):
            whitened = root @ (root.mT @ (prior_root.T @ (pull - local.information @ mean.T[..., None])) + z)
            answers = log_likelihood(layout, mean + prior_root @ np.ascontiguousarray(whitened.T), parameters)
            terms.append(np.log(share) + answers + np.einsum("nwp,nwp->pn", z + whitened, z - whitened) / 2)
        by_half = np.array(terms).reshape(len(terms), len(halves), n_points, -1)
        log_det = np.log(np.diagonal(root, axis1=1, axis2=2)).sum(axis=1)
        return _log_sum(by_half) + log_det - np.log(n_points)

    # One seed for every model, so that what error is left cancels in a comparison.
    shape = (len(pull), size, n_points // 2)
    shared = np.random.default_rng(0).normal(size=shape)
    shared = np.linalg.solve(np.linalg.cholesky(shared @ shared.mT / shape[-1]), shared)

    def at(number: int) -> Values:
        fresh = [] if number % 3 else [np.random.default_rng([1, number]).normal(size=shape)]
        return score(draws[number], [shared, *fresh])

    found = list(each(at, range(len(draws))))
    errors = np.array([both[1] - both[0] for both in found[::3]])
    correction = logsumexp(errors, axis=0, b=1 / len(errors))
    return np.array([scores[0] for scores in found]) + correction + log_coefficients(layout)


def _log_sum(terms: Values) -> Values:
    """Over components and points, from (component, set of points, point, participant)."""
    highest = terms.max(axis=(0, 2), keepdims=True)
    return np.log(np.exp(terms - highest).sum(axis=(0, 2))) + highest[0, :, 0]
