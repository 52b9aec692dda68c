"""How well the chains mixed, for each kind of parameter. These work for a fit that did not converge, too."""

import numpy as np
import pandas as pd
import xarray as xr

from oldnew.inference.diagnostics import mixing_table, varying
from oldnew.inference.fit import Fit

KINDS = {
    "mean": "mean",
    "share": "share",
    "group_effect": "group effect",
    "slope": "slope",
    "sd": "SD over participants",
    "correlation": "correlation",
    "item_sd": "SD over items",
    "item_correlation": "correlation over items",
    "category_effect": "category effect",
    "study_effect": "study effect",
    "study_sd": "SD over studies",
    "curve": "curve",
    "length_scale": "length scale",
    "amplitude": "amplitude",
}


def diagnostics_table(fit: Fit) -> pd.DataFrame:
    """For each family of parameters: how many vary, their lowest bulk and tail ESS, and their highest R-hat."""
    by_kind = _mixing(fit)[0].groupby(level=0, sort=False)
    worst = {"ess_bulk": ("ess_bulk", "min"), "ess_tail": ("ess_tail", "min"), "r_hat": ("r_hat", "max")}
    return by_kind.agg(parameters=("r_hat", "size"), **worst).rename_axis("family")


def slowest_draws(fit: Fit, *, n_families: int = 4) -> dict[str, np.ndarray]:
    """The (chain, draw) array of the parameter with the lowest ESS in each family, for the slowest families."""
    table, draws = _mixing(fit)
    ranked = table.assign(place=range(len(table))).sort_values("ess_bulk", na_position="first")
    slowest = ranked[~ranked.index.duplicated()][:n_families]
    return dict(zip(slowest["name"], draws[slowest["place"]], strict=True))


def _mixing(fit: Fit) -> tuple[pd.DataFrame, np.ndarray]:
    """`mixing_table` with each parameter's `name`, and the draws of its rows."""
    posterior, quantities, names = fit.groups["posterior"], {}, []
    for variable, kind in KINDS.items():
        if variable not in posterior:
            continue
        values = posterior[variable]
        elements = varying(values.to_numpy())
        quantities[kind] = np.moveaxis(values.to_numpy().reshape(*values.shape[:2], -1)[..., elements], -1, 0)
        names += [_name(kind, values, element) for element in elements]
    return mixing_table(quantities).assign(name=names), np.concatenate(list(quantities.values()))


def _name(kind: str, values: xr.DataArray, element: int) -> str:
    labels = []
    for dimension, at in zip(values.dims[2:], np.unravel_index(element, values.shape[2:]), strict=True):
        if values.sizes[dimension] > 1:
            label = values[dimension].to_numpy()[at]
            labels.append(
                f"{dimension} {label}" if dimension in ("study", "subgroup", "knot") else str(label)
            )
    return f"{kind}: {'; '.join(labels)}" if labels else kind
