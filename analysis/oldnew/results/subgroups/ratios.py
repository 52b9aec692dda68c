"""How much likelier the participants' answers are under another shape of the population than under the normal."""

import numpy as np

from oldnew.models.conditional import Values
from oldnew.results.subgroups.positions import Positions
from oldnew.results.subgroups.shapes import OTHER_PEAKS, Groups

# Two groups are looked for at each of these shares and gaps.
SEARCHED = np.meshgrid(np.linspace(0.2, 0.8, 7), [1, 2, 2.5, 3, 3.5, 4, 5, 6.5, 9, 14])
GRID = np.linspace(-7, 7, 176)
PEAK_MASSES = np.array([peak.density(GRID) / peak.density(GRID).sum() for peak in OTHER_PEAKS]).T
NODES, NODE_MASSES = np.polynomial.hermite_e.hermegauss(9)


def log_ratios(mean: Values, reliability: Values, share: Values | float, gap: Values | float) -> Values:
    """Each participant's, for two groups. The arguments broadcast."""
    within = 1 / (1 + share * (1 - share) * gap**2)
    rest = 1 - (1 - within) * reliability
    # With the groups' centres at u, this is N(u; a, 1 - b) / N(u; 0, 1) for the part of the variance between them.
    terms = [
        np.log(size) + centre * (mean - centre * reliability / 2) / rest
        for size, centre in (
            (share, (1 - share) * gap * within**0.5),
            (1 - share, -share * gap * within**0.5),
        )
    ]
    larger = np.maximum(*terms)
    both = larger + np.log1p(np.exp(terms[0] + terms[1] - 2 * larger))
    return both - ((1 - within) * mean**2 / rest + np.log(rest)) / 2


def against_normal(people: Positions) -> float:
    """The highest log ratio of any two groups."""
    return float(log_ratios(*people, *(each.reshape(-1, 1) for each in SEARCHED)).sum(axis=1).max())


def best_single_peak(people: Positions) -> float:
    """The highest log ratio of a normal, a flat or a skewed population."""
    rest = 1 - people.reliability[:, None]
    at_points = np.exp(
        ((GRID**2 - (GRID - people.mean[:, None]) ** 2 / rest - np.log(rest)) / 2).clip(-200, 200)
    )
    return max(0.0, float(np.log(at_points @ PEAK_MASSES).sum(axis=0).max()))


def standing(people: Positions, groups: Groups) -> float:
    """The log ratio of these very groups, in SDs from what it would be if they were real.

    Its distribution then hardly depends on the gap or the sample, so simulations at one gap serve those near it.
    """
    share, gap, reliability = *groups, people.reliability
    centres = np.array([1 - share, -share])[:, None, None] * gap / groups.total_sd
    spread = np.sqrt(reliability * (1 - reliability + reliability / groups.total_sd**2))
    possible = log_ratios(reliability * centres + spread * NODES[:, None], reliability, share, gap)
    masses = np.outer([share, 1 - share], NODE_MASSES / NODE_MASSES.sum())
    expected = np.tensordot(masses, possible, 2)
    variance = np.tensordot(masses, (possible - expected) ** 2, 2).sum()
    return float((log_ratios(*people, share, gap).sum() - expected.sum()) / np.sqrt(variance + 1e-300))
