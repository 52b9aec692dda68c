"""What passes between a chain and its compiled program."""

from typing import Any, NamedTuple

import numpy as np

CHUNK = 20
# A standard normal's orbit takes 2 pi. Random durations cannot fall into step with any orbit.
DURATIONS = (1.0, 4.0)


class State(NamedTuple):
    position: Any
    density: Any
    values: Any  # what is recorded of a draw
    gradient: Any


class Metric(NamedTuple):
    """From the sampler's coordinates, each with its `variance`, to the model's.

    They are stretched along a few orthogonal `directions`, and then the population's parameters are mixed.
    """

    mixing: Any
    directions: Any
    stretch: Any
    variance: Any

    def apply(self, y: Any) -> tuple[Any, Any]:
        """The population's part of the position, and the rest."""
        if len(self.directions):
            y = y + ((self.stretch - 1) * (self.directions @ y)) @ self.directions
        return self.mixing @ y[: len(self.mixing)], y[len(self.mixing) :]


class Noise(NamedTuple):
    """The random numbers of `CHUNK` transitions. NumPy draws them several times faster than JAX would."""

    normal: Any
    duration: Any
    allowed_energy: Any

    @classmethod
    def draw(cls, size: int, rng: np.random.Generator) -> "Noise":
        return cls(
            rng.standard_normal((CHUNK, size)), rng.uniform(*DURATIONS, CHUNK), rng.exponential(size=CHUNK)
        )


def tuning_at(log_step_size: float) -> tuple[Any, ...]:
    """The fields of BlackJAX's state of dual averaging, at the start."""
    step = np.float64(log_step_size)
    return step, step, np.int64(1), np.float64(0), step
