"""From the PyMC model to machine code, with the data as arguments."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import pytensor.tensor as pt

from oldnew.inference.device import our_jax
from oldnew.inference.state import Metric, Noise, State, tuning_at
from oldnew.inference.tracing import GRAPH_LOCK, to_jax
from oldnew.inference.transitions import transitions
from oldnew.models.graphs.standardised import build_standardised
from oldnew.models.layout import Arrays, Layout
from oldnew.models.parameters import DIMENSIONS

RECORDED = (*DIMENSIONS, "component_weights", "joint", "item_effect")
MANY = ("item_z", "participant_z")
OPTIONS: dict[str, Any] = {
    "xla_cpu_prefer_vector_width": 512,
    "xla_cpu_multi_thread_eigen": False,
    "xla_cpu_enable_concurrency_optimized_scheduler": False,
}
# XLA's older code generator takes half as long. Up to about so many counts, its code is as fast.
QUICK_TO_COMPILE, FEW_COUNTS = OPTIONS | {"xla_cpu_use_fusion_emitters": False}, 15_000


def compile_layout(layout: Layout, n_directions: int) -> tuple[int, int, Any, Any]:
    """The fields of a `Program`."""
    with our_jax():
        evaluate, n, size = _log_density(layout)

        def density(position: Any, data: Arrays) -> Any:
            return evaluate(position[:n], position[n:], data)

        def advance(
            noise: Noise, state: State, tuning: Any, metric: Metric, target: Any, data: Arrays
        ) -> Any:
            return transitions(
                lambda y: evaluate(*metric.apply(y), data), state, tuning, metric.variance, target, noise
            )

        position, data = np.zeros(size), layout.arrays
        at_start, values = jax.eval_shape(density, position, data)
        state = State(position, at_start, values, position)
        metric = Metric(np.eye(n), np.zeros((n_directions, size)), np.zeros(n_directions), position)
        noise = Noise.draw(size, np.random.default_rng(0))
        with ThreadPoolExecutor(1) as pool:
            long = jax.jit(advance).lower(noise, state, tuning_at(0), metric, np.float64(0), data)
            few = sum(data[f"{block.name} n"].size for block in layout.blocks) < FEW_COUNTS
            compiling = pool.submit(long.compile, QUICK_TO_COMPILE if few else OPTIONS)
            short = jax.jit(jax.value_and_grad(density, has_aux=True)).lower(position, data)
            return n, size, short.compile(QUICK_TO_COMPILE), compiling.result()


def _log_density(layout: Layout) -> tuple[Callable[..., Any], int, int]:
    """A function of the two parts of a position and the data, the size of the first part, and the whole size."""
    with GRAPH_LOCK:
        inputs = {name: pt.tensor(shape=each.shape, dtype=each.dtype) for name, each in layout.arrays.items()}
        built = build_standardised(layout.with_arrays(inputs))
        free = sorted(built.value_vars, key=lambda variable: variable.name in MANY)
        names = [name for name in RECORDED if name in built.named_vars]
        outputs = [built.logp(), *built.replace_rvs_by_values([built[name] for name in names])]
        graph = to_jax([*free, *inputs.values()], outputs)
    shapes = [variable.type.shape for variable in free]
    ends, few = np.cumsum([math.prod(shape) for shape in shapes]), sum(each.name not in MANY for each in free)
    n = int(ends[few - 1])

    @jax.jit
    def evaluate(population: Any, z: Any, data: Arrays) -> tuple[Any, Arrays]:
        parts = [*jnp.split(population, ends[: few - 1]), *jnp.split(z, ends[few:-1] - n)]
        density, *values = graph(*map(jnp.reshape, parts, shapes), *map(data.get, inputs))
        return density, dict(zip(names, values, strict=True))

    return evaluate, n, int(ends[-1])
