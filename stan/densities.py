"""Stan's log density against that of the PyMC model which the package samples, at random points.

The two move in different coordinates. A point is drawn in PyMC's and carried over to Stan's, and the Jacobian
of that map is found numerically. What then remains between the two densities must be one constant.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import jax
import numpy as np
import pandas as pd
import pytensor.tensor as pt
from cmdstanpy import CmdStanModel
from scipy.special import logsumexp

from oldnew.inference.device import our_jax
from oldnew.inference.fitting import prepare
from oldnew.inference.task import Task
from oldnew.inference.tracing import to_jax
from oldnew.models.graphs.standardised import build_standardised
from oldnew.models.layout import Arrays
from oldnew.models.learning import Missed, learning_model
from oldnew.models.parameters import DIMENSIONS
from stan.cases import learning_data, recognition_data
from stan.coordinates import Parameter, default_parameters, learning_parameters, recognition_parameters
from stan.default_models import Case

POINTS = 8
# Wide enough to tell priors apart, and narrow enough that no probability rounds to 0 or 1.
SPREAD = 0.7
STEP = 1e-5
# An SD that is sampled with a sign stays this far from zero, where its log cannot be differenced.
CLEARANCE = 0.02


class Evaluator(NamedTuple):
    """From a flat unconstrained point to PyMC's log density, as `density`, and its named quantities."""

    at: Callable[[np.ndarray], Arrays]
    size: int


def recognition_densities(program: CmdStanModel, task: Task, rng: np.random.Generator) -> pd.DataFrame:
    """One row a point. The mixture is compared group by group, each participant put in one at random.

    Its sum over groups cannot be compared, because one point of PyMC's is a different point of Stan's for each.
    """
    pymc, data = _sampled_model(task), recognition_data(task)

    def compare() -> tuple[Any, float, float]:
        point, group = rng.normal(0, SPREAD, pymc.size), rng.integers(task.model.subgroups, size=data["N"])
        values = pymc.at(point)
        stan, jacobian, parameters = _in_stan(
            program, data, lambda at: recognition_parameters(task, data, pymc.at(at), group), point
        )
        if task.model.subgroups == 1:
            return values["density"], stan, jacobian
        fixed: dict[str, Any] = {
            "fixed_param": True,
            "adapt_engaged": False,
            "iter_sampling": 1,
            "chains": 1,
            "sig_figs": 17,
        }
        joint = program.sample(data, inits=parameters, show_progress=False, **fixed).stan_variable("joint")[0]
        return (
            values["density"] + _membership(values["joint"], group),
            stan + _membership(joint, group),
            jacobian,
        )

    return pd.DataFrame([compare() for _ in range(POINTS)], columns=["pymc", "stan", "jacobian"], dtype=float)


def default_densities(program: CmdStanModel, case: Case, rng: np.random.Generator) -> pd.DataFrame:
    pymc = _sampled_model(case.task)
    points = rng.normal(0, SPREAD / 2, (POINTS, pymc.size))
    return _at_points(
        program, case.data, pymc, partial(default_parameters, case), points + CLEARANCE * np.sign(points)
    )


def learning_densities(
    program: CmdStanModel, expectancy: pd.DataFrame, missed: Missed, rng: np.random.Generator
) -> pd.DataFrame:
    built = learning_model(expectancy, missed=missed)
    pymc = _evaluator(built, ["mean", "sd", "logit_rate"])
    data = learning_data(expectancy, list(built.coords["participant"]), missed)
    # Slow learners, because Stan's plain 1 - value loses its digits once a value is all but 1.
    centre = -2.0 * (np.arange(pymc.size) != 1)
    return _at_points(
        program, data, pymc, learning_parameters, rng.normal(centre, SPREAD, (POINTS, pymc.size))
    )


def discrepancy(densities: pd.DataFrame) -> float:
    """How far the two densities are from differing by a constant. Infinite if one of them is not finite."""
    gap = (densities["stan"] + densities["jacobian"] - densities["pymc"]).to_numpy()
    return float(np.ptp(gap)) if np.isfinite(gap).all() else np.inf


def log_jacobian(change: Callable[[np.ndarray], np.ndarray], point: np.ndarray) -> float:
    """The log of the absolute determinant of a change of variables, by central differences."""
    slopes = [
        (change(point + step) - change(point - step)) / (2 * STEP) for step in STEP * np.eye(len(point))
    ]
    return float(np.linalg.slogdet(slopes).logabsdet)


def _at_points(
    program: CmdStanModel,
    data: dict[str, Any],
    pymc: Evaluator,
    carry: Callable[[Arrays], dict[str, Parameter]],
    points: np.ndarray,
) -> pd.DataFrame:
    rows = [
        (pymc.at(point)["density"], *_in_stan(program, data, lambda at: carry(pymc.at(at)), point)[:2])
        for point in points
    ]
    return pd.DataFrame(rows, columns=["pymc", "stan", "jacobian"], dtype=float)


def _in_stan(
    program: CmdStanModel,
    data: dict[str, Any],
    carry: Callable[[np.ndarray], dict[str, Parameter]],
    point: np.ndarray,
) -> tuple[float, float, Arrays]:
    """Stan's density in its own unconstrained coordinates, so that a changed bound shows too."""
    parameters = {name: parameter.value for name, parameter in carry(point).items()}
    try:
        density = program.log_prob(parameters, data, jacobian=True, sig_figs=17)["lp__"].item()
    except RuntimeError:
        # Stan has refused the point, and cmdstanpy has said why.
        density = -np.inf
    jacobian = log_jacobian(
        lambda at: np.concatenate([np.ravel(part.free) for part in carry(at).values()]), point
    )
    return density, jacobian, parameters


def _membership(joint: np.ndarray, group: np.ndarray) -> float:
    """What turns a density summed over groups into the density with everyone in their given group."""
    return float((joint[group, np.arange(len(group))] - logsumexp(joint, axis=0)).sum())


def _sampled_model(task: Task) -> Evaluator:
    layout, _ = prepare(task)
    tensors = {name: pt.as_tensor(values) for name, values in layout.arrays.items()}
    built = build_standardised(layout.with_arrays(tensors))
    return _evaluator(built, [*DIMENSIONS, "component_weights", "joint", "item_effect"])


def _evaluator(built: Any, names: list[str]) -> Evaluator:
    names = [name for name in names if name in built.named_vars]
    outputs = [built.logp(), *built.replace_rvs_by_values([built[name] for name in names])]
    with our_jax():
        graph = to_jax(built.value_vars, outputs)
    shapes = [variable.type.shape for variable in built.value_vars]
    ends = np.cumsum([np.prod(shape, dtype=int) for shape in shapes])

    @jax.jit
    def evaluate(point: Any) -> Any:
        return graph(*map(jax.numpy.reshape, jax.numpy.split(point, ends[:-1]), shapes))

    def at(point: np.ndarray) -> Arrays:
        with our_jax():
            return dict(zip(["density", *names], map(np.asarray, evaluate(point)), strict=True))

    return Evaluator(at, ends[-1])
