"""The low-rank form of the Gaussian process: its values at a few knots, interpolated in between."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oldnew.errors import InputError
from oldnew.models.maths import Array, exp

KNOTS_PER_COVARIATE = 14
MAX_COVARIATES = 4
# Knots lie much closer than any likely length scale, where interpolation hardly depends on it.
INTERPOLATION_LENGTH = 2.0


def matern32(scaled_distance: Array) -> Array:
    """The Matérn 3/2 correlation."""
    reach = 3**0.5 * scaled_distance
    return (1 + reach) * exp(-reach)


@dataclass(frozen=True, eq=False)
class Basis:
    """Splits a curve into its level, the average over the participants, and its shape.

    The shape is each knot's value less the last knot's. The level then takes the place of the grand mean,
    which keeps it from trading off against the study effects while sampling. `knots` are in z-scores.
    """

    covariates: pd.DataFrame
    knots: NDArray[np.float64]
    interpolation_length: float

    @classmethod
    def of(
        cls,
        covariates: pd.DataFrame,
        knots_each: int = KNOTS_PER_COVARIATE,
        length: float = INTERPOLATION_LENGTH,
    ) -> "Basis":
        if not 1 <= covariates.shape[1] <= MAX_COVARIATES:
            raise InputError(f"The Gaussian process takes 1 to {MAX_COVARIATES} covariates.")
        for name, distinct in covariates.nunique().items():
            if distinct < 3:
                raise InputError(
                    f"The covariate {name!r} takes fewer than 3 values. Use it as a group instead."
                )
        points = np.unique(_z_scores(covariates, covariates), axis=0)
        return cls(covariates, _spread_out(points, knots_each * covariates.shape[1]), length)

    @property
    def distances(self) -> NDArray[np.float64]:
        return _distances(self.knots, self.knots)

    def interpolation(self, values: pd.DataFrame) -> NDArray[np.float64]:
        """(knot, point) weights that sum to one at each point: ordinary kriging."""
        ones = np.ones((len(self.knots), 1))
        system = np.block([[matern32(self.distances / self.interpolation_length), ones], [ones.T, 0]])
        reach = _distances(self.knots, _z_scores(values, self.covariates)) / self.interpolation_length
        return np.linalg.solve(system, np.vstack([matern32(reach), np.ones(len(values))]))[:-1]

    def shape_at(self, values: pd.DataFrame) -> NDArray[np.float64]:
        """(knot, point) weights that give a curve's distance from its level."""
        return (self.interpolation(values) - self._average[:, None])[:-1]

    @property
    def split(self) -> NDArray[np.float64]:
        """The matrix from values at the knots to the shape and, last, the level."""
        each = np.eye(len(self.knots))
        return np.vstack([each[:-1] - each[-1], self._average])

    @property
    def _average(self) -> NDArray[np.float64]:
        return self.interpolation(self.covariates).mean(axis=1)


def _z_scores(values: pd.DataFrame, reference: pd.DataFrame) -> NDArray[np.float64]:
    return ((values[reference.columns] - reference.mean()) / reference.std()).to_numpy(float)


def _spread_out(points: NDArray[np.float64], most: int) -> NDArray[np.float64]:
    """Pick, again and again, the point that is farthest from those already picked."""
    picked = [0]
    while len(picked) < most:
        gap = _distances(points, points[picked]).min(axis=1)
        # Knots that all but coincide would make the kernel singular.
        if gap.max() < 0.02:
            break
        picked.append(int(gap.argmax()))
    return points[np.sort(picked)]


def _distances(first: NDArray[np.float64], second: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.linalg.norm(first[:, None] - second, axis=-1)
