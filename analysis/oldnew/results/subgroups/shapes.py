"""Shapes that a population may have along one direction, all with mean 0 and variance 1."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from oldnew.models.conditional import Values

HALF_WIDTH = 3**0.5


class Groups(NamedTuple):
    """Two normal groups, `gap` of their own SDs apart, with a `share` of the people in the higher one."""

    share: float
    gap: float

    def draw(self, rng: np.random.Generator, size: int) -> Values:
        return (
            rng.normal(size=size) + self.gap * ((rng.random(size) < self.share) - self.share)
        ) / self.total_sd

    @property
    def total_sd(self) -> float:
        """In SDs within a group."""
        return (1 + self.share * (1 - self.share) * self.gap**2) ** 0.5


class Peak(NamedTuple):
    """A single peak. Its `density` is up to a constant."""

    name: str
    draw: Callable[[np.random.Generator, int], Values]
    density: Callable[[Values], Values]


def _normal(rng: np.random.Generator, size: int) -> Values:
    return rng.normal(size=size)


def _flat(rng: np.random.Generator, size: int) -> Values:
    return rng.uniform(-HALF_WIDTH, HALF_WIDTH, size)


def _rising(rng: np.random.Generator, size: int) -> Values:
    return (rng.gamma(2, size=size) - 2) / 2**0.5


def _falling(rng: np.random.Generator, size: int) -> Values:
    return -_rising(rng, size)


def _bell(at: Values) -> Values:
    return np.exp(-(at**2) / 2)


def _plateau(at: Values) -> Values:
    return (np.abs(at) <= HALF_WIDTH).astype(float)


def _tail_above(at: Values) -> Values:
    gamma = (2 + 2**0.5 * at).clip(0)
    return gamma * np.exp(-gamma)


def _tail_below(at: Values) -> Values:
    return _tail_above(-at)


NORMAL = Peak("normal", _normal, _bell)
OTHER_PEAKS = (
    Peak("flat", _flat, _plateau),
    Peak("skewed upwards", _rising, _tail_above),
    Peak("skewed downwards", _falling, _tail_below),
)
Shape = Groups | Peak
