"""The F and t tests themselves, on plain arrays."""

from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc, stdtr, stdtrit

NO_VARIATION = 1e-12


class FTest(NamedTuple):
    """`p_corrected` has Greenhouse and Geisser's correction `epsilon`, and the degrees of freedom do not."""

    F: float
    df1: int
    df2: int
    p: float
    epsilon: float
    p_corrected: float
    partial_eta_squared: float


class TTest(NamedTuple):
    difference: float
    lower: float
    upper: float
    t: float
    df: float
    p: float


def least_squares(scores: np.ndarray, predictors: np.ndarray) -> tuple[np.ndarray, int]:
    """The residuals of least squares, and the rank of the predictors."""
    weights, _, rank, _ = np.linalg.lstsq(predictors, scores)
    return scores - predictors @ weights, int(rank)


def f_test(contrasts: np.ndarray, predictors: np.ndarray, tested: np.ndarray) -> FTest | None:
    """What the `tested` columns of the predictors explain beyond all others (sums of squares of type III).

    `contrasts` are (participant, orthonormal contrast of cells): a term within participants, or their mean.
    """
    (residuals, rank), (without, lower_rank) = (
        least_squares(contrasts, predictors),
        least_squares(contrasts, predictors[:, ~tested]),
    )
    errors, size = residuals.T @ residuals, contrasts.shape[1]
    df1, df2, error = size * (rank - lower_rank), size * (len(contrasts) - rank), np.trace(errors)
    # With an empty group, or one that is a whole study, what remains of the term is another hypothesis.
    if rank - lower_rank < tested.sum() or df2 < 2 * size or error < NO_VARIATION:
        return None
    explained, epsilon = max((without**2).sum() - error, 0), error**2 / (size * (errors**2).sum())
    f = explained / df1 / (error / df2)
    p, corrected = (float(fdtrc(df1 * share, df2 * share, f)) for share in (1, epsilon))
    return FTest(f, df1, df2, p, epsilon, corrected, explained / (explained + error))


def t_test(difference: float, error: float, df: float, confidence: float) -> TTest:
    """Two-sided, for an estimate with this standard error."""
    margin, t = stdtrit(df, (1 + confidence) / 2) * error, difference / error
    return TTest(difference, difference - margin, difference + margin, t, df, 2 * stdtr(df, -abs(t)))
