"""From terms to labelled contrasts: what each weight compares, and what it adds to each cell."""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from oldnew.data.design import Factor

Matrix = NDArray[np.float64]
# Labelled rows over one factor's levels.
Rows = tuple[list[str], Matrix]


def differences(factor: Factor) -> Rows:
    """Each level less the first or, for phases, less the one before."""
    levels, each = factor.levels, np.eye(len(factor.levels))
    against = range(len(levels) - 1) if factor.name == "phase" else [0] * (len(levels) - 1)
    labels = [f"{level} vs {levels[other]}" for level, other in zip(levels[1:], against, strict=True)]
    return labels, each[1:] - each[list(against)]


def each_level(factor: Factor) -> Rows:
    return list(factor.levels), np.eye(len(factor.levels))


def average(factor: Factor) -> Rows:
    return [""], np.full((1, len(factor.levels)), 1 / len(factor.levels))


def constant(factor: Factor) -> Rows:
    return [""], np.ones((1, len(factor.levels)))


def steps(factor: Factor) -> Rows:
    """What each level gains when one of its `differences` grows by one, and the others and the mean stay."""
    labels, rows = differences(factor)
    return labels, np.linalg.inv(np.vstack([average(factor)[1], rows])).T[1:]


def even_steps(factor: Factor) -> Rows:
    """Helmert's, so scaled that with independent priors the difference of any two levels has that prior."""
    size = len(factor.levels)
    later = np.arange(1, size)[:, None]
    rows = (np.arange(size) < later) - later * np.eye(size)[1:]
    return list(factor.levels[1:]), rows / np.sqrt(2 * later * (later + 1))


def crossed(parts: Sequence[Rows]) -> tuple[list[tuple[str, ...]], Matrix]:
    """Rows over all combinations of levels, from rows for each factor. The first factor changes fastest."""
    labels = [row[::-1] for row in product(*(labels for labels, _ in reversed(parts)))]
    matrix: Matrix = np.ones((1, 1))
    for _, rows in reversed(parts):
        matrix = np.kron(matrix, rows).astype(float)
    return labels, matrix


def of_term(
    term: Sequence[str],
    factors: Sequence[Factor],
    inside: Callable[[Factor], Rows],
    outside: Callable[[Factor], Rows],
) -> tuple[list[dict[str, str]], Matrix]:
    """A term's rows over the crossing of `factors`, and for each row what it takes of each factor in the term.

    Examples
    --------
    >>> factors = Factor("depth", ("shallow", "deep")), Factor("delay", ("hour", "week"))
    >>> labels, rows = of_term(["depth"], factors, differences, average)
    >>> labels, rows.tolist()
    ([{'depth': 'deep vs shallow'}], [[-0.5, 0.5, -0.5, 0.5]])
    """
    labels, rows = crossed([(inside if factor.name in term else outside)(factor) for factor in factors])
    names = [factor.name for factor in factors]
    return [{name: label for name, label in zip(names, row, strict=True) if label} for row in labels], rows
