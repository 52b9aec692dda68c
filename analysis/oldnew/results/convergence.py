"""How well the chains mixed, family by family. These work for a fit that did not converge, too."""

import arviz as az
import numpy as np
import pandas as pd

from oldnew.inference.fit import Fit
from oldnew.models.parameters import DIMENSIONS

FAMILIES = {
    "mean": "mean",
    "share": "share",
    "group_effect": "group effect",
    "sd": "SD over participants",
    "correlation": "correlation",
    "category_effect": "category effect",
    "study_effect": "study effect",
    "study_sd": "SD over studies",
    "curve": "curve",
    "length_scale": "length scale",
    "amplitude": "amplitude",
}


def diagnostics_table(fit: Fit) -> pd.DataFrame:
    """For each family of parameters: how many vary, their lowest bulk and tail ESS, and their highest R-hat."""
    rows = {
        family: {
            "parameters": len(draws),
            "ess_bulk": min(az.ess(chains) for chains in draws.values()),
            "ess_tail": min(az.ess(chains, method="tail") for chains in draws.values()),
            "r_hat": max(az.rhat(chains) for chains in draws.values()),
        }
        for family, draws in _free_parameters(fit).items()
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("family")


def slowest_draws(fit: Fit, *, n_families: int = 4) -> dict[str, np.ndarray]:
    """The (chain, draw) array of the parameter with the lowest ESS in each family, for the slowest families."""
    parameters = _free_parameters(fit)
    slowest = [
        min((az.ess(chains), name, family) for name, chains in draws.items())
        for family, draws in parameters.items()
    ]
    return {name: parameters[family][name] for _, name, family in sorted(slowest)[:n_families]}


def _free_parameters(fit: Fit) -> dict[str, dict[str, np.ndarray]]:
    """Leaves out what is fixed, and repeats such as the mirrored half of a correlation matrix."""
    posterior, families = fit.groups["posterior"], {}
    for variable, family in FAMILIES.items():
        if variable not in posterior:
            continue
        values = posterior[variable]
        distinct: dict[bytes, tuple[str, np.ndarray]] = {}
        for position in np.ndindex(values.shape[2:]):
            chains = values.to_numpy()[(..., *position)]
            labels = [
                f"{dimension} {label}" if dimension in ("study", "subgroup", "knot") else str(label)
                for dimension, at in zip(DIMENSIONS[variable], position, strict=True)
                if values.sizes[dimension] > 1
                for label in [values[dimension].to_numpy()[at]]
            ]
            if np.ptp(chains) > 1e-9:
                name = f"{family}: {'; '.join(labels)}" if labels else family
                distinct.setdefault(chains.mean(axis=1).round(10).tobytes(), (name, chains))
        if distinct:
            families[family] = dict(distinct.values())
    return families
