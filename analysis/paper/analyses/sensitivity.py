"""How much the priors matter: raise them to a power, and reweight the draws that are already there."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray
from scipy import stats

from oldnew.errors import InputError
from oldnew.inference.fit import Fit
from oldnew.models.priors import Distribution
from oldnew.results.scores import RELIABLE_PARETO_K, smooth_weights

Array = NDArray[np.float64]

ALL_PRIORS = "all"
DISTRIBUTIONS: dict[str, Callable[..., Any]] = {
    "Normal": lambda mu, sigma: stats.norm(mu, sigma),
    "HalfNormal": lambda sigma: stats.halfnorm(0, sigma),
    "HalfStudentT": lambda nu, sigma: stats.t(nu, 0, sigma),
    "Exponential": lambda lam: stats.expon(0, 1 / lam),
    "Gamma": lambda alpha, beta: stats.gamma(alpha, 0, 1 / beta),
    "InverseGamma": lambda alpha, beta: stats.invgamma(alpha, 0, beta),
    "Uniform": lambda lower, upper: stats.uniform(lower, upper - lower),
}


def log_priors(fit: Fit) -> dict[str, Array]:
    """Each population-level prior's log density, up to a constant, as a (chain, draw) array.

    The distributions of participants and of studies belong to the model rather than to its priors.
    """
    model, draws, weights = fit.model, fit.parameters(), fit.counts.design.weights
    if model.population not in ("normal", "mixture") or model.covariance == "spherical" or fit.counts.groups:
        raise InputError(
            "Power-scaling covers one normal population or a mixture, with an SD for each weight and no "
            "fixed groups. For other models, refit under another prior."
        )
    is_memory, is_mean = (weights["part"] == "memory").to_numpy(), (weights["kind"] == "mean").to_numpy()
    # Subgroups have memory means of their own, and share their bias.
    memory, bias = draws["mean"][..., is_memory], draws["mean"][:, :, :1, ~is_memory]
    effects = [
        part[..., ~is_mean[of]].reshape(*part.shape[:2], -1)
        for part, of in ((memory, is_memory), (bias, ~is_memory))
    ]
    values = {
        "memory_mean": memory[..., 0],
        "bias_mean": bias[..., 0],
        "effect": np.concatenate(effects, axis=-1),
        "participant_sd": draws["sd"],
        "correlation": draws["correlation"],
        "share": draws["share"],
    } | {name: draws[name] for name in ("category_effect", "study_sd") if name in draws}
    return {name: log_density(model.priors[name], value) for name, value in values.items()}


def log_density(prior: Distribution, values: Array) -> Array:
    """Up to a constant, for draws of a vector, or of a correlation matrix."""
    if prior.family == "LKJ":
        return (prior.arguments["eta"] - 1) * np.linalg.slogdet(values)[1]
    if prior.family == "Dirichlet":
        return (prior.arguments["a"] - 1) * np.log(values).sum(axis=-1)
    return DISTRIBUTIONS[prior.family](**prior.arguments).logpdf(values).sum(axis=-1)


def power_scale(
    draws: xr.DataArray, priors: Mapping[str, Array], *, powers: Sequence[float] = (0.5, 2)
) -> pd.DataFrame:
    """The posterior mean of each `quantity` when one prior, or all of them, is raised to a power.

    `shift` is the mean's movement in posterior SDs. Where `pareto_k` shows that the importance weights
    cannot be trusted, `mean` and `shift` are missing.

    Examples
    --------
    Under a standard normal prior, an observation of 2 with an SD of 1 gives a mean of 2 / (1 + power).

    >>> x = np.random.default_rng(1).normal(1, 0.5**0.5, (4, 5000, 1))
    >>> draws = xr.DataArray(x, {"quantity": ["x"]}, ("chain", "draw", "quantity"))
    >>> power_scale(draws, {"x": -x[..., 0] ** 2 / 2}, powers=[3])["mean"].round(1).tolist()
    [0.5, 0.5]
    """
    values = draws.transpose("chain", "draw", "quantity").to_numpy().reshape(-1, draws.sizes["quantity"])
    tables = {}
    for prior, density in {ALL_PRIORS: sum(priors.values()), **priors}.items():
        for power in powers:
            weights, pareto_k = _importance((power - 1) * np.ravel(density))
            mean = np.where(pareto_k < RELIABLE_PARETO_K, weights @ values, np.nan)
            columns = {"mean": mean, "shift": (mean - values.mean(axis=0)) / values.std(axis=0)}
            tables[prior, power] = pd.DataFrame(
                columns | {"pareto_k": pareto_k}, draws["quantity"].to_numpy()
            )
    return pd.concat(tables, names=["prior", "power", "quantity"]).reset_index()


def _importance(log_ratios: Array) -> tuple[Array, float]:
    # A flat prior gives equal weights, which have no tail to fit.
    if np.ptp(log_ratios) < 1e-9:
        return np.full(len(log_ratios), 1 / len(log_ratios)), -np.inf
    log_weights, pareto_k = smooth_weights(log_ratios)
    return np.exp(log_weights), float(pareto_k)
