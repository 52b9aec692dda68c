"""Where each participant lies along the directions in which groups are looked for."""

from typing import NamedTuple

import numpy as np

from oldnew.errors import InputError
from oldnew.models.approximation import Approximation
from oldnew.models.coding import constant, crossed, differences, each_level
from oldnew.models.conditional import Values
from oldnew.models.structure import Structure

MAIN_AXIS, OVERALL = "the main axis of the memory contrasts", "overall memory"
# Nobody counts as measured worse or better than this, which keeps the integrals finite.
RELIABILITIES = (1e-4, 0.99)


class Positions(NamedTuple):
    """Along a direction in which people have mean 0 and variance 1, a posterior is N(`mean`, 1 - `reliability`)."""

    mean: Values
    reliability: Values


def measures(structure: Structure) -> dict[str, Values]:
    """For each direction, the rows over weights whose first principal component it is.

    The contrasts are those of Baczkowski et al., however the model codes its weights: each factor's differences,
    within each level of the factors before it, and summed over those after it.
    """
    factors, profile = (
        structure.design.within,
        [name for name, each in structure.parameters.items() if each.profile],
    )
    cells = [structure.to_cells(name) * structure.varies for name in profile]
    contrasts = [np.zeros((1, len(structure.coding)))] + [
        crossed(
            [*map(each_level, factors[:place]), differences(factor), *map(constant, factors[place + 1 :])]
        )[1]
        for place, factor in enumerate(factors)
    ]
    rows = {
        MAIN_AXIS: np.vstack([np.vstack(contrasts) @ each for each in cells]),
        OVERALL: np.array([each.mean(axis=0) for each in cells]),
    }
    if not (found := {name: each for name, each in rows.items() if np.abs(each).max() > 1e-9}):
        raise InputError(
            "Memory does not vary by participant in these formulas, so there can be no subgroups."
        )
    return found


def direction(rows: Values, covariance: Values, like: Values | None = None) -> Values:
    """The row over weights that gives the first principal component, with variance 1.

    It points the way of `like`, or else of its largest element.
    """
    variances, vectors = np.linalg.eigh(rows @ covariance @ rows.T)
    found = vectors[:, -1] @ rows / np.sqrt(variances[-1])
    return found * np.sign(found[np.abs(found).argmax()] if like is None else found @ covariance @ like)


def positions(population: Approximation, along: Values) -> Positions:
    """The mean and the variance along the direction are fitted once more, as the shapes' ratios assume both."""
    reliability = (1 - population.spreads @ along @ along).clip(*RELIABILITIES)
    own, noise = (population.modes - population.means) @ along / reliability, 1 / reliability - 1
    variance = 1.0
    for _ in range(10):
        reliability = variance / (variance + noise)
        deviations = reliability * (own - np.average(own, weights=reliability))
        variance = max((deviations**2).sum() / reliability.sum(), 1e-4)
    return Positions(deviations / variance**0.5, reliability.clip(*RELIABILITIES))
