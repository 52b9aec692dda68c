"""Learning rates as the posterior mode of the Rescorla-Wagner model.

A point is the population's mean, the log of its SD, and then each participant's logit rate.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import jax
import numpy as np
import pandas as pd
import pymc as pm
from numpy.typing import NDArray
from pymc.logprob.utils import local_remove_check_parameter
from pytensor.graph import rewrite_graph
from pytensor.graph.rewriting.basic import in2out
from scipy.optimize import Bounds, minimize, minimize_scalar
from scipy.special import expit

from oldnew.errors import NotConvergedError
from oldnew.inference.device import our_jax
from oldnew.inference.tracing import to_jax
from oldnew.models.learning import Missed, learning_model

Point = NDArray[np.float64]
Loss = Callable[[Point], tuple[Any, Any]]  # minus the log density, and its gradient

SMALLEST_SD, LARGEST_SD = 0.02, 10.0
LARGEST_GRADIENT = 0.01


@dataclass(frozen=True, eq=False)
class LearningFit:
    """Each participant's learning rate, and the mean and SD of the population on the logit scale.

    `mode` is "joint" where all of them are one mode, and "marginal" where the SD was found first.
    """

    rates: pd.Series
    mean: float
    sd: float
    missed: Missed
    mode: Literal["joint", "marginal"]


def fit_learning(expectancy: pd.DataFrame, *, missed: Missed = "omit", max_steps: int = 2000) -> LearningFit:
    """Find the joint posterior mode by L-BFGS, in the centred form and without a Jacobian.

    That density grows without bound as the SD nears 0, so the mode is a local one. With few trials or
    similar participants there is none, and all rates collapse into one. The SD is then set to its mode
    with the rates integrated out, and the rates are the mode given that SD.

    Raises
    ------
    NotConvergedError
        If the search stops short of a mode.
    """
    model = learning_model(expectancy, missed=missed)
    participants = list(model.coords["participant"])
    loss = _compile(model)

    # Spreading the rates first, with the SD held wide, approaches the local mode from the safe side.
    spread = _search(loss, np.full(2 + len(participants), -1.0), (1, 1), max_steps)
    point = _search(loss, spread, (SMALLEST_SD, LARGEST_SD), max_steps)
    collapsed = np.isclose(point[1], np.log(SMALLEST_SD))
    if collapsed:
        point = _marginal_mode(loss, spread, max_steps)

    gradient = np.delete(loss(point)[1], [1] if collapsed else [])
    if not np.abs(gradient).max() < LARGEST_GRADIENT:
        raise NotConvergedError(
            f"The search for the learning rates reached no mode in {max_steps} steps. "
            "Check that outcomes and answers are coded 1 for a shock or reward and 0 for none."
        )
    everyone = pd.Index(expectancy["participant"].unique(), name="participant")
    rates = pd.Series(expit(point[2:]), index=participants, name="learning_rate").reindex(everyone)
    mean, sd = float(point[0]), float(np.exp(point[1]))
    return LearningFit(rates, mean, sd, missed, "marginal" if collapsed else "joint")


def learning_rates(expectancy: pd.DataFrame, *, missed: Missed = "omit") -> pd.Series:
    """Each participant's Rescorla-Wagner learning rate.

    Parameters
    ----------
    expectancy
        Learning trials: participant, trial, condition, outcome and expected.
    missed
        "omit" leaves missed answers out, and someone who gave none has no rate. "wrong" scores them as
        wrong answers, which is what produced the published rates.

    Examples
    --------
    >>> from oldnew.models.learning import learning_schedule, simulate_expectancy
    >>> truth = pd.Series({"slow": 0.02, "middling": 0.1, "fast": 0.5})
    >>> schedule = learning_schedule(truth.index, {"CS-": 0, "CS+": 0.8}, n_trials=60)
    >>> learning_rates(simulate_expectancy(schedule, truth)).idxmin()
    'slow'
    """
    return fit_learning(expectancy, missed=missed).rates


def _compile(model: pm.Model) -> Loss:
    # The priors keep every parameter in range, and JAX could not raise on PyMC's checks of that anyway.
    unchecked = in2out(local_remove_check_parameter)
    graph = rewrite_graph(model.logp(jacobian=False), include=[], custom_rewrite=unchecked)
    with our_jax():
        log_density = to_jax(model.value_vars, [graph])

    def learning_loss(point: Point) -> Any:
        return -log_density(point[0], point[1], point[2:])[0]

    compiled = jax.jit(jax.value_and_grad(learning_loss))

    def loss(point: Point) -> tuple[float, Point]:
        with our_jax():
            value, gradient = compiled(point)
        return float(value), np.asarray(gradient)

    return loss


def _search(loss: Loss, start: Point, sd_range: tuple[float, float], max_steps: int) -> Point:
    lower, upper = np.full_like(start, -np.inf), np.full_like(start, np.inf)
    lower[1], upper[1] = np.log(sd_range)
    options = {"maxiter": max_steps, "ftol": 0, "gtol": LARGEST_GRADIENT / 100}
    return minimize(loss, start, jac=True, method="L-BFGS-B", bounds=Bounds(lower, upper), options=options).x


def _marginal_mode(loss: Loss, start: Point, max_steps: int) -> Point:
    """The mode at the SD that is most probable once Laplace's method has integrated out each rate."""
    # Given the population, rates are independent, so one step in all of them gives each one's curvature.
    step = 1e-4
    nudge = np.r_[0, 0, np.full(len(start) - 2, step)]

    def marginal_loss(sd: float) -> float:
        point = _search(loss, start, (sd, sd), max_steps)
        curvature = (loss(point + nudge)[1] - loss(point - nudge)[1])[2:] / (2 * step)
        return float(loss(point)[0] + np.log(curvature).sum() / 2)

    sd = minimize_scalar(marginal_loss, bounds=(SMALLEST_SD, LARGEST_SD), options={"xatol": 1e-3}).x
    return _search(loss, start, (sd, sd), max_steps)
