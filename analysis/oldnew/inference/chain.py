"""One Markov chain: its start, its short warm-up and its draws.

In the standardised model a participant's z is close to standard normal, and the curvature at the mode gives
the scales of the rest. So warm-up has little left to learn.
"""

from typing import Any

import jax
import numpy as np
from blackjax.adaptation.step_size import DualAveragingAdaptationState as Tuning
from numpy.typing import NDArray
from scipy.optimize import minimize

from oldnew.inference.compiled import Compiled, Metric
from oldnew.inference.transitions import Noise, State
from oldnew.models.layout import Arrays

Vector = NDArray[np.float64]

# Warm-up, in chunks of transitions: to settle in, to measure the scales, and to tune the step size to them.
SETTLE, MEASURE, TUNE = 1, 3, 2
CLIMBING_STEPS = 60
# The participants' many coordinates limit the step size, so the population's few can afford to move faster.
POPULATION_BOOST = 1.5
LEAST_CURVATURE = 0.5


class Chain:
    """Each chain has its own random start and its own tuning, so that R-hat compares independent runs."""

    def __init__(
        self, compiled: Compiled, data: Arrays, rng: np.random.Generator, *, starts: int, acceptance: float
    ) -> None:
        self.compiled, self.data, self.rng = compiled, jax.device_put(data), rng
        self._start(max((self._climb() for _ in range(starts)), key=lambda mode: self._density(mode)[0]))
        self._warm_up(acceptance)

    def draw(self) -> tuple[Arrays, Arrays]:
        """The next chunk: the model's variables and the sampler's statistics."""
        states, statistics = self._advance(0.0)
        return states.values, statistics

    def _climb(self) -> Vector:
        """A mode, from a random start."""
        n = self.compiled.n_population
        scale = np.where(np.arange(self.compiled.size) < n, 0.3, 1.0)

        def loss(scaled: Vector) -> tuple[float, Vector]:
            density, gradient = self._density(scaled * scale)
            return (
                (-density, -gradient * scale)
                if np.isfinite(gradient).all()
                else (1e100, np.zeros_like(scale))
            )

        start = np.pad(self.rng.uniform(-1, 1, n), (0, len(scale) - n)) / scale
        options = {"maxiter": CLIMBING_STEPS, "maxcor": 5}
        return minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x * scale

    def _start(self, mode: Vector) -> None:
        """Begin at a draw from the normal approximation around the mode."""
        n, nudge = self.compiled.n_population, 1e-5
        nudged = [self._density(mode + nudge * np.eye(1, len(mode), i)[0])[1][:n] for i in range(n)]
        curvature = (self._density(mode)[1][:n] - np.array(nudged)) / nudge
        bends, vectors = np.linalg.eigh((curvature + curvature.T) / 2)
        mixing = vectors / np.sqrt(np.maximum(np.abs(bends), LEAST_CURVATURE)) @ vectors.T
        y = np.concatenate([np.linalg.solve(mixing, mode[:n]), mode[n:]]) + self.rng.normal(size=len(mode))
        (density, values), gradient = jax.device_get(
            self.compiled.density(np.concatenate([mixing @ y[:n], y[n:]]), self.data)
        )
        self.state = State(y, density, values, np.concatenate([mixing.T @ gradient[:n], gradient[n:]]))
        self.metric = Metric(mixing, np.ones(len(y)))

    def _warm_up(self, acceptance: float) -> None:
        self.tuning = _tuning(np.log(4 * self.compiled.size**-0.25))
        for _ in range(SETTLE):
            self._advance(acceptance)
        visited = [self._advance(acceptance)[0] for _ in range(MEASURE)]
        positions = np.concatenate([states.position for states in visited])
        gradients = np.concatenate([states.gradient for states in visited])
        # For a normal posterior this ratio is its variance, however few the draws.
        variance = (positions.std(axis=0) + 1e-6) / (gradients.std(axis=0) + 1e-6)
        variance[: self.compiled.n_population] *= POPULATION_BOOST
        self.metric = self.metric._replace(variance=variance)
        self.tuning = _tuning(np.float64(self.tuning.log_step_size_avg))
        for _ in range(TUNE):
            self._advance(acceptance)

    def _advance(self, acceptance: float) -> Any:
        noise = Noise.draw(self.compiled.size, self.rng)
        (self.state, self.tuning), trace = self.compiled.advance(
            noise, self.state, self.tuning, self.metric, acceptance, self.data
        )
        return jax.tree.map(np.asarray, trace)

    def _density(self, position: Vector) -> tuple[float, Vector]:
        (density, _), gradient = self.compiled.density(position, self.data)
        return float(density), np.asarray(gradient)


def _tuning(log_step_size: float) -> Tuning:
    return Tuning(log_step_size, log_step_size, np.int64(1), np.float64(0), log_step_size)
