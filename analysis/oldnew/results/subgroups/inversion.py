"""The p values, the bound on the gap and the power, each simulated until it is precise enough."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr, bdtrc

from oldnew.results.subgroups.calibration import Calibration, Truth
from oldnew.results.subgroups.positions import Positions
from oldnew.results.subgroups.ratios import standing
from oldnew.results.subgroups.shapes import NORMAL, Groups

LEVEL, POWER = 0.05, 0.8
# A comparison with a limit is settled when Monte Carlo error would reverse it less often than this.
DOUBT, DOUBT_IN_ERRORS = 0.002, 2.9
FEWEST, MOST = 200, 3200
SHARES = (0.2, 0.35, 0.5, 0.65, 0.8)
# Gaps are tested in fine steps, each against the simulations at the nearest of a few.
GAPS, SIMULATED_GAPS = np.geomspace(1, 12, 40), np.array([1.5, 2, 3, 4, 5, 7, 12])


class PValue(NamedTuple):
    """`settled` says that more simulations would not take it to the other side of the level."""

    p: float
    mcse: float
    settled: bool


class Bound(NamedTuple):
    """No two groups with at least a fifth of the people each are further apart. It is infinite if any may be."""

    gap: float
    mcse: float
    share: float
    settled: bool


def p_value(
    calibration: Calibration, truths: Sequence[Truth], statistic: str, observed: float, *, settle: bool = True
) -> PValue:
    """Under the least favourable of these truths. Without `settle`, from the fewest simulations."""
    sizes = dict.fromkeys(truths, FEWEST)
    while True:
        drawn = [getattr(each, statistic) for each in calibration.draw(sizes)]
        above, n = np.array([((each >= observed).sum(), len(each)) for each in drawn]).T
        low, high = bdtr(above, n, LEVEL) < DOUBT, (above > 0) & (bdtrc(above - 1, n, LEVEL) < DOUBT)
        settled, p = bool(low.all() or high.any()), (above + 1) / (n + 1)
        more = {
            truth: 2 * int(size)
            for truth, size, done in zip(truths, n, low, strict=True)
            if not done and size < MOST
        }
        if settled or not more or not settle:
            return PValue(float(p.max()), float(np.sqrt(p * (1 - p) / n)[p.argmax()]), settled)
        sizes |= more


def gap_bound(
    calibration: Calibration, along: str, people: Positions, limit: float, mcse: float, *, settle: bool
) -> Bound:
    """The widest gap that is not rejected at some share, to this error and, to `settle`, clear of `limit`."""
    observed = np.array([[standing(people, Groups(share, gap)) for gap in GAPS] for share in SHARES])

    def truths(critical: Sequence[float]) -> list[Truth]:
        gaps = np.minimum([_widest(*pair) for pair in zip(observed, critical, strict=True)], GAPS[-1])
        nearest = SIMULATED_GAPS[np.abs(np.log(gaps[:, None] / SIMULATED_GAPS)).argmin(axis=1)]
        return [(along, Groups(share, float(gap))) for share, gap in zip(SHARES, nearest, strict=True)]

    def standings(sizes: dict[Truth, int]) -> list[np.ndarray]:
        return [np.asarray(each.standing) for each in calibration.draw(sizes)]

    # A first look finds the neighbourhood of the bound. Fitting the mean and variance narrows the statistic.
    first = standings(dict.fromkeys(truths([-1.4] * len(SHARES)), FEWEST // 2))
    sizes = dict.fromkeys(truths([_critical(each, 0) for each in first]), FEWEST // 2)
    while True:
        drawn = standings(sizes)
        narrow, middle, wide = (
            np.array(
                [_widest(own, _critical(each, errors)) for own, each in zip(observed, drawn, strict=True)]
            )
            for errors in (DOUBT_IN_ERRORS, 0, -DOUBT_IN_ERRORS)
        )
        settled = bool(wide.max() < limit or narrow.max() >= limit)
        with np.errstate(invalid="ignore"):
            errors = np.nan_to_num(
                (wide - np.maximum(narrow, narrow.max())) / (2 * DOUBT_IN_ERRORS), posinf=np.inf
            )
        # Above the limit the bound is loose whatever its error, so that only has to be small in proportion.
        rough = (errors > mcse * max(1, middle.max() / limit) ** 3) | (settle and not settled) & (
            wide >= limit
        )
        more = {
            truth: 2 * len(each)
            for truth, each, open_ in zip(sizes, drawn, rough, strict=True)
            if open_ and len(each) < MOST
        }
        if not more:
            worst = int(middle.argmax())
            return Bound(float(middle[worst]), float(errors[worst]), SHARES[worst], settled)
        sizes |= more


def detectable_gap(calibration: Calibration, along: str) -> float:
    """The gap at which two equal groups would mostly be told from a normal population; infinite if at none."""
    [normal] = calibration.draw({(next(iter(calibration.sample.directions)), NORMAL): 2 * FEWEST})
    critical, gaps, powers = np.quantile(normal.against_normal, 1 - LEVEL), [0.0], [LEVEL]
    for gap in SIMULATED_GAPS.tolist():
        [drawn] = calibration.draw({(along, Groups(0.5, gap)): FEWEST // 2})
        gaps.append(gap)
        powers.append((drawn.against_normal > critical).mean())
        if powers[-1] >= POWER:
            return float(np.interp(POWER, powers[-2:], gaps[-2:]))
    return np.inf


def _critical(simulated: np.ndarray, errors: float) -> float:
    """The value under which a gap is rejected, or one so many of its Monte Carlo errors away."""
    share = LEVEL + errors * np.sqrt(LEVEL * (1 - LEVEL) / len(simulated))
    return float(np.quantile(simulated, max(share, 0), method="weibull") + min(share, 0) * 20)


def _widest(observed: np.ndarray, critical: float) -> float:
    standing_up = np.flatnonzero(observed >= critical)
    if not len(standing_up):
        return float(GAPS[0])
    if (last := standing_up[-1]) == len(GAPS) - 1:
        return np.inf
    return float(np.interp(critical, observed[[last + 1, last]], GAPS[[last + 1, last]]))
