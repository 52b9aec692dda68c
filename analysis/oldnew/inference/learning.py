"""Learning rates as the joint posterior mode of the Rescorla-Wagner model."""

from dataclasses import dataclass

import jax
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pymc.logprob.utils import local_remove_check_parameter
from pytensor.graph import rewrite_graph
from pytensor.graph.rewriting.basic import in2out
from scipy.optimize import Bounds, minimize
from scipy.special import expit

from oldnew.errors import NotConvergedError
from oldnew.models.backend import to_jax
from oldnew.models.learning import Missed, learning_model

SMALLEST_SD = 0.02
LARGEST_GRADIENT = 0.01


@dataclass(frozen=True, eq=False)
class LearningFit:
    """Each participant's learning rate, and the mean and SD of the population on the logit scale."""

    rates: pd.Series
    mean: float
    sd: float
    missed: Missed


def fit_learning(expectancy: pd.DataFrame, *, missed: Missed = "omit", max_steps: int = 2000) -> LearningFit:
    """Find the joint posterior mode by L-BFGS, in the centred form and without a Jacobian.

    Raises
    ------
    NotConvergedError
        If the search stops short of a mode, or if the participants' rates collapse into one.
    """
    model = learning_model(expectancy, missed=missed)
    participants = list(model.coords["participant"])
    # The priors keep every parameter in range, and JAX could not raise on PyMC's checks of that anyway.
    unchecked = rewrite_graph(
        model.logp(jacobian=False), include=[], custom_rewrite=in2out(local_remove_check_parameter)
    )
    log_density = to_jax(model.value_vars, [unchecked])
    loss = jax.jit(jax.value_and_grad(lambda x: -log_density(x[0], x[1], x[2:])[0]))

    def search(start: NDArray[np.float64], lowest_sd: float, highest_sd: float) -> NDArray[np.float64]:
        lower, upper = np.full_like(start, -np.inf), np.full_like(start, np.inf)
        lower[1], upper[1] = np.log([lowest_sd, highest_sd])
        options = {"maxiter": max_steps, "ftol": 0, "gtol": LARGEST_GRADIENT / 100}
        return minimize(
            loss, start, jac=True, method="L-BFGS-B", bounds=Bounds(lower, upper), options=options
        ).x

    # The centred density grows without bound as the SD nears 0, so the mode that we want is a local one.
    # Spreading the rates first, with the SD held wide, approaches it from the safe side.
    spread = search(np.r_[-1.0, 0.0, np.full(len(participants), -1.0)], 1, 1)
    mode = search(spread, SMALLEST_SD / 2, np.inf)

    mean, sd = float(mode[0]), float(np.exp(mode[1]))
    if sd < SMALLEST_SD:
        raise NotConvergedError(
            "The expectancy answers do not tell the participants' learning rates apart: the estimates "
            "collapse into one value. That takes more learning trials; leave the learning rate out."
        )
    if not np.abs(loss(mode)[1]).max() < LARGEST_GRADIENT:
        raise NotConvergedError(
            f"The search for the learning rates reached no mode in {max_steps} steps. "
            "Check that outcomes and answers are coded 1 for a shock or reward and 0 for none."
        )
    everyone = pd.Index(expectancy["participant"].unique(), name="participant")
    rates = pd.Series(expit(mode[2:]), index=participants, name="learning_rate").reindex(everyone)
    return LearningFit(rates, mean, sd, missed)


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
