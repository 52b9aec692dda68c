"""One Markov chain: its start, its short warm-up and its draws.

In the standardised model a participant's z is close to standard normal, and the curvature at the mode gives
the scales of the rest. So warm-up has little left to learn.
"""

from collections.abc import Callable
from typing import Any

import jax
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from oldnew.inference.device import device, our_jax
from oldnew.inference.program import Program
from oldnew.inference.state import Metric, Noise, State, tuning_at
from oldnew.models.layout import Arrays

Vector = NDArray[np.float64]

# Warm-up, in chunks of transitions: to settle in, to measure the scales, and to tune the step size to them.
SETTLE, MEASURE, TUNE = 1, 3, 2
CLIMBING_STEPS = 60
# The participants' many coordinates limit the step size, so the population's few can afford to move faster.
POPULATION_BOOST = 1.5
LEAST_CURVATURE = 0.5
# A direction is stretched at most so many times.
MOST_STRETCH = 20
NUDGE = 1e-5


class Chain:
    """Each chain has its own random start and its own tuning, so that R-hat compares independent runs."""

    def __init__(
        self, program: Program, data: Arrays, rng: np.random.Generator, *, starts: int, acceptance: float
    ) -> None:
        with our_jax():
            self.program, self.data, self.rng = program, jax.device_put(data, device()), rng
            self._start(max((self._climb() for _ in range(starts)), key=lambda mode: self._density(mode)[0]))
        self._warm_up(acceptance)

    def draw(self) -> tuple[Arrays, Arrays]:
        """The next chunk: the model's variables and the sampler's statistics."""
        states, statistics = self._advance(0.0)
        return states.values, statistics

    def _climb(self) -> Vector:
        """A mode, from a random start."""
        n = self.program.n_population
        scale = np.where(np.arange(self.program.size) < n, 0.3, 1.0)

        def loss(scaled: Vector) -> tuple[float, Vector]:
            density, gradient = self._density(scaled * scale)
            return (
                (-density, -gradient * scale)
                if np.isfinite(gradient).all()
                else (1e100, np.zeros_like(scale))
            )

        start = np.pad(self.rng.uniform(-1, 1, n), (0, len(scale) - n)) / scale
        options = {"maxiter": CLIMBING_STEPS * (3 if self.program.n_directions else 1), "maxcor": 5}
        return minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x * scale

    def _start(self, mode: Vector) -> None:
        """Begin at a draw from the normal approximation around the mode."""
        n, slope = self.program.n_population, self._density(mode)[1]

        def bend(direction: Vector) -> Vector:
            return (slope - self._density(mode + NUDGE * direction)[1]) / NUDGE

        def mixed(vector: Vector) -> Vector:
            return np.concatenate([mixing @ vector[:n], vector[n:]])

        curvature = np.array([bend(np.eye(1, len(mode), i)[0])[:n] for i in range(n)])
        bends, vectors = np.linalg.eigh((curvature + curvature.T) / 2)
        mixing = vectors / np.sqrt(np.maximum(np.abs(bends), LEAST_CURVATURE)) @ vectors.T
        directions, stretch = _longest(
            lambda y: mixed(bend(mixed(y))), n, len(mode), self.program.n_directions
        )
        self.metric = Metric(mixing, directions, stretch, np.ones(len(mode)))
        y = np.concatenate([np.linalg.solve(mixing, mode[:n]), mode[n:]])
        y += ((1 / stretch - 1) * (directions @ y)) @ directions + self.rng.normal(size=len(mode))
        (density, values), gradient = jax.device_get(
            self.program.density(np.concatenate(self.metric.apply(y)), self.data)
        )
        gradient = mixed(gradient)
        self.state = State(
            y, density, values, gradient + ((stretch - 1) * (directions @ gradient)) @ directions
        )

    def _warm_up(self, acceptance: float) -> None:
        self.tuning = tuning_at(np.log(4 * self.program.size**-0.25))
        for _ in range(SETTLE):
            self._advance(acceptance)
        visited = [self._advance(acceptance)[0] for _ in range(MEASURE)]
        positions = np.concatenate([states.position for states in visited])
        gradients = np.concatenate([states.gradient for states in visited])
        # For a normal posterior this ratio is its variance, however few the draws.
        variance = (positions.std(axis=0) + 1e-6) / (gradients.std(axis=0) + 1e-6)
        variance[: self.program.n_population] *= POPULATION_BOOST
        with our_jax():
            self.metric = jax.device_put(self.metric._replace(variance=variance), device())
        self.tuning = tuning_at(float(self.tuning[1]))
        for _ in range(TUNE):
            self._advance(acceptance)

    def _advance(self, acceptance: float) -> Any:
        noise = Noise.draw(self.program.size, self.rng)
        with our_jax():
            (self.state, self.tuning), trace = self.program.advance(
                noise, self.state, self.tuning, self.metric, np.float64(acceptance), self.data
            )
        return jax.tree.map(np.asarray, trace)

    def _density(self, position: Vector) -> tuple[float, Vector]:
        (density, _), gradient = self.program.density(position, self.data)
        return float(density), np.asarray(gradient)


def _longest(bend: Callable[[Vector], Vector], n: int, size: int, wanted: int) -> tuple[Vector, Vector]:
    """The directions in which the posterior is widest, and its SD along each, by block Lanczos iteration.

    What all items gain, all participants can lose, so such directions run through thousands of coordinates.
    They all involve the population's parameters, so the search starts from those.
    """
    if not wanted:
        return np.zeros((0, size)), np.zeros(0)
    basis, bent, block = np.zeros((0, size)), np.zeros((0, size)), np.eye(n, size)
    for _ in range(4):
        block = np.linalg.qr(np.vstack([basis, block]).T)[0].T[len(basis) :]
        basis = np.vstack([basis, block])
        block = np.array([bend(direction) for direction in block]).reshape(-1, size)
        bent = np.vstack([bent, block])
    bends, vectors = np.linalg.eigh((basis @ bent.T + bent @ basis.T) / 2)
    lacking = [(0, max(0, wanted - len(bends))), (0, 0)]
    stretch = np.abs(bends[:wanted]).clip(MOST_STRETCH**-2) ** -0.5
    return np.pad(vectors.T[:wanted] @ basis, lacking), np.pad(stretch, lacking[0], constant_values=1)
