"""A model's log density and its NUTS transitions, compiled once with the data as arguments."""

import math
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import blackjax
import jax
import jax.numpy as jnp
import numpy as np
import pytensor.tensor as pt
from blackjax.adaptation.step_size import dual_averaging_adaptation

from oldnew.data.design import Design
from oldnew.models.backend import to_jax
from oldnew.models.layout import Arrays
from oldnew.models.model import Model
from oldnew.models.parameters import DIMENSIONS
from oldnew.models.standardised import build_standardised

CHUNK = 20
# Half an orbit takes some 15 steps. The low cap limits the waste where NUTS misses its U-turn.
MAX_DOUBLINGS = 6
# The step size starts close to its best value, so it needs only gentle adaptation.
ADAPTATION_DAMPING = 0.25


class Metric(NamedTuple):
    """The position is `mixing @ y` for the population's parameters; each coordinate of y has a `variance`."""

    mixing: Any
    variance: Any


@dataclass(frozen=True)
class Compiled:
    """A position is one flat vector: the population's parameters, and then the participants' z."""

    shapes: dict[str, tuple[int, ...]]
    density: Callable[..., Any]  # (position, data) to the log density and its gradient
    advance: Callable[..., Any]  # CHUNK transitions

    @property
    def size(self) -> int:
        return sum(map(math.prod, self.shapes.values()))

    @property
    def n_population(self) -> int:
        return self.size - math.prod(self.shapes["participant_z"])


_graph_lock = threading.Lock()


def compile_model(model: Model, design: Design, data: Arrays) -> Compiled:
    # PyTensor's rewrites are not safe in threads.
    with _graph_lock:
        return _compile(model, design, tuple((name, values.shape) for name, values in sorted(data.items())))


@lru_cache(maxsize=8)
def _compile(model: Model, design: Design, inputs: tuple[tuple[str, tuple[int, ...]], ...]) -> Compiled:
    placeholders = {name: pt.tensor(name, shape=shape) for name, shape in inputs}
    built = build_standardised(model, design, placeholders)
    shapes = {variable.name: variable.type.shape for variable in built.value_vars}
    names = [name for name in (*DIMENSIONS, "component_weights", "joint") if name in built.named_vars]
    outputs = [built.logp(), *built.replace_rvs_by_values([built[name] for name in names])]
    graph = to_jax([*built.value_vars, *placeholders.values()], outputs)
    ends = np.cumsum([math.prod(shape) for shape in shapes.values()])
    n_population = ends[-2]

    @jax.jit
    def evaluate(population: Any, z: Any, data: Arrays) -> tuple[Any, dict[str, Any]]:
        parts = zip([*jnp.split(population, ends[:-2]), z], shapes.values(), strict=True)
        density, *values = graph(
            *(part.reshape(shape) for part, shape in parts), *map(data.get, placeholders)
        )
        return density, dict(zip(names, values, strict=True))

    def density(position: Any, data: Arrays) -> Any:
        return evaluate(position[:n_population], position[n_population:], data)[0]

    def advance(key: Any, state: Any, tuning: Any, metric: Metric, target: float, data: Arrays) -> Any:
        """Adapts the step size towards the `target` acceptance rate, or holds it if that is zero."""
        _, adapt, settled = dual_averaging_adaptation(target, gamma=ADAPTATION_DAMPING)

        def at(y: Any) -> tuple[Any, dict[str, Any]]:
            return evaluate(metric.mixing @ y[:n_population], y[n_population:], data)

        def transition(carry: Any, key: Any) -> Any:
            state, tuning = carry
            step_size = jnp.where(target > 0, jnp.exp(tuning.log_step_size), settled(tuning))
            state, info = blackjax.nuts.build_kernel()(
                key, state, lambda y: at(y)[0], step_size, metric.variance, MAX_DOUBLINGS
            )
            tuning = jax.lax.cond(target > 0, adapt, lambda same, _: same, tuning, info.acceptance_rate)
            statistics = {
                "diverging": info.is_divergent,
                "energy": info.energy,
                "n_steps": info.num_integration_steps,
                "acceptance_rate": info.acceptance_rate,
                "step_size": step_size,
            }
            return (state, tuning), (state, at(state.position)[1], statistics)

        return jax.lax.scan(transition, (state, tuning), jax.random.split(key, CHUNK))

    return Compiled(shapes, jax.jit(jax.value_and_grad(density)), jax.jit(advance))
