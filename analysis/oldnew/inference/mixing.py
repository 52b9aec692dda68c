"""R-hat and effective sample sizes (Vehtari et al., 2021), for many quantities at once.

They equal ArviZ's, which takes one quantity at a time and would cost as much as the sampling.
Draws are (quantity, chain, draw).
"""

import numpy as np
from numpy.typing import NDArray
from scipy import fft
from scipy.special import ndtri

Values = NDArray[np.float64]
TAIL = 0.05


def bulk_and_r_hat(draws: Values) -> tuple[Values, Values]:
    """The bulk ESS, and the larger of the rank-normalised and the folded R-hat."""
    halves = _split(draws)
    scores = _normal_scores(halves)
    folded = _normal_scores(np.abs(halves - np.median(halves, axis=(1, 2), keepdims=True)))
    return _ess(scores), np.maximum(_r_hat(scores), _r_hat(folded))


def tail_ess(draws: Values) -> Values:
    limits = np.quantile(draws, [TAIL, 1 - TAIL], axis=(1, 2), keepdims=True)
    return np.minimum(*(_ess(_split(draws <= limit).astype(float)) for limit in limits))


def error_of_mean(draws: Values) -> Values:
    return draws.std(axis=(1, 2), ddof=1) / np.sqrt(_ess(_split(draws)))


def _split(draws: Values) -> Values:
    half = draws.shape[-1] // 2
    return np.concatenate([draws[..., :half], draws[..., -half:]], axis=1)


def _normal_scores(draws: Values) -> Values:
    """Tied draws, which every rejected transition makes, share their average rank."""
    flat, size = draws.reshape(len(draws), -1), draws[0].size
    order = flat.argsort(axis=1)
    rises = np.diff(np.take_along_axis(flat, order, axis=1), axis=1) != 0
    first = np.maximum.accumulate(np.pad(rises * np.arange(1, size), [(0, 0), (1, 0)]), axis=1)
    from_end = np.maximum.accumulate(np.pad(rises[:, ::-1] * np.arange(1, size), [(0, 0), (1, 0)]), axis=1)
    of_half_rank = ndtri((np.arange(2 * size) / 2 + 5 / 8) / (size + 1 / 4))
    scores = np.empty(flat.shape)
    np.put_along_axis(scores, order, of_half_rank[first + size - 1 - from_end[:, ::-1]], axis=1)
    return scores.reshape(draws.shape)


def _r_hat(draws: Values) -> Values:
    length, within = draws.shape[-1], draws.var(axis=-1, ddof=1).mean(axis=-1)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.sqrt(draws.mean(axis=-1).var(axis=-1, ddof=1) / within + (length - 1) / length)


def _ess(draws: Values) -> Values:
    """By Geyer's initial monotone sequence."""
    length, total, means = draws.shape[-1], draws[0].size, draws.mean(axis=-1)
    padded = fft.next_fast_len(2 * length, real=True)
    spectrum = fft.rfft(draws - means[..., None], padded)
    covariances = fft.irfft((spectrum.real**2 + spectrum.imag**2).mean(axis=1), padded)[:, :length] / length
    variance = covariances[:, :1] + means.var(axis=-1, ddof=1)[:, None]
    with np.errstate(divide="ignore", invalid="ignore"):
        correlations = 1 - (covariances[:, :1] * length / (length - 1) - covariances) / variance
    correlations[:, 0] = 1
    n_pairs = max((length - 1) // 2, 1)
    pairs = correlations[:, : 2 * n_pairs].reshape(len(draws), n_pairs, 2).sum(axis=-1)
    last = np.where((pairs > 0).all(axis=1), n_pairs - 1, (pairs > 0).argmin(axis=1))
    summed = (np.minimum.accumulate(pairs, axis=1) * (np.arange(n_pairs) < last[:, None])).sum(axis=1)
    time = 2 * summed - 1 + correlations[np.arange(len(draws)), 2 * last].clip(0)
    return np.where(variance[:, 0] == 0, total, total / np.maximum(time, 1 / np.log10(total)))
