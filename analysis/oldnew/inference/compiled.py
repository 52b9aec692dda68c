"""A model's log density and its transitions, compiled once with the data as arguments."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import pytensor.tensor as pt

from oldnew.data.design import Design
from oldnew.inference.transitions import Noise, State, transitions
from oldnew.models.backend import GRAPH_LOCK, to_jax
from oldnew.models.layout import Arrays
from oldnew.models.model import Model
from oldnew.models.parameters import DIMENSIONS
from oldnew.models.standardised import build_standardised

# For a function that runs some hundred times a chain. XLA's older code generator takes half as long.
QUICK_TO_COMPILE = {"xla_cpu_use_fusion_emitters": False}


class Metric(NamedTuple):
    """The position is `mixing @ y` for the population's parameters; each coordinate of y has a `variance`."""

    mixing: Any
    variance: Any


@dataclass(frozen=True)
class Compiled:
    """A position is one flat vector: the population's parameters, and then the last of `shapes`, the many z."""

    shapes: dict[str, tuple[int, ...]]
    n_population: int
    density: Callable[..., Any]  # (position, data) to ((log density, values), gradient)
    advance: Callable[..., Any]  # one chunk of transitions

    @classmethod
    def of(cls, evaluate: Callable[..., Any], shapes: dict[str, tuple[int, ...]]) -> "Compiled":
        """`evaluate` takes the two parts of a position and the data, to the log density and what to record."""
        n, evaluate = sum(map(math.prod, list(shapes.values())[:-1])), jax.jit(evaluate)

        def density(position: Any, data: Arrays) -> Any:
            return evaluate(position[:n], position[n:], data)

        def advance(
            noise: Noise, state: State, tuning: Any, metric: Metric, target: float, data: Arrays
        ) -> Any:
            def at(y: Any) -> Any:
                return evaluate(metric.mixing @ y[:n], y[n:], data)

            return transitions(at, state, tuning, metric.variance, target, noise)

        return cls(
            shapes,
            n,
            jax.jit(jax.value_and_grad(density, has_aux=True), compiler_options=QUICK_TO_COMPILE),
            jax.jit(advance),
        )

    @property
    def size(self) -> int:
        return sum(map(math.prod, self.shapes.values()))


def compile_model(model: Model, design: Design, data: Arrays) -> Compiled:
    with GRAPH_LOCK:
        return _compile(model, design, tuple((name, values.shape) for name, values in sorted(data.items())))


@lru_cache(maxsize=6)
def _compile(model: Model, design: Design, inputs: tuple[tuple[str, tuple[int, ...]], ...]) -> Compiled:
    placeholders = {name: pt.tensor(name, shape=shape) for name, shape in inputs}
    built = build_standardised(model, design, placeholders)
    shapes = {variable.name: variable.type.shape for variable in built.value_vars}
    names = [name for name in (*DIMENSIONS, "component_weights", "joint") if name in built.named_vars]
    outputs = [built.logp(), *built.replace_rvs_by_values([built[name] for name in names])]
    graph = to_jax([*built.value_vars, *placeholders.values()], outputs)
    ends = np.cumsum([math.prod(shape) for shape in shapes.values()])

    def evaluate(population: Any, z: Any, data: Arrays) -> tuple[Any, dict[str, Any]]:
        parts = zip([*jnp.split(population, ends[:-2]), z], shapes.values(), strict=True)
        density, *values = graph(
            *(part.reshape(shape) for part, shape in parts), *map(data.get, placeholders)
        )
        return density, dict(zip(names, values, strict=True))

    return Compiled.of(evaluate, shapes)
