"""Whether a fit's draws can be trusted."""

import arviz as az
import numpy as np
import xarray as xr

from oldnew.inference.task import Task
from oldnew.inference.verdict import Diagnostics
from oldnew.models.layout import Arrays
from oldnew.models.parameters import overall_moments


def monitored(task: Task, draws: Arrays) -> xr.Dataset:
    """Every population quantity that varies, as (chain, draw, element) arrays."""
    quantities = dict(draws)
    if task.model.population == "unimodal":
        # Its components only give it a shape, and have no identity of their own.
        quantities["mean"], quantities["sd"] = overall_moments(draws)
        del quantities["share"], quantities["correlation"]
    elif task.model.population == "mixture":
        quantities["differences between subgroups"] = np.diff(draws["mean"], axis=2)
    if "group_effect" in draws:
        quantities["group means"] = overall_moments(draws)[0][:, :, None] + draws["group_effect"]
    for name in sorted({"mean", "group means"} & set(quantities)):
        quantities[f"{name} by cell"] = quantities[name] @ task.counts.design.matrix.T
    distinct = {}
    for name, values in quantities.items():
        flat = values.reshape(*values.shape[:2], -1)
        # Leaves out fixed elements, and the mirrored half of a symmetric matrix.
        elements = np.unique(flat.mean(axis=1).round(12), axis=1, return_index=True)[1]
        elements = elements[~(np.ptp(flat[..., elements], axis=(0, 1)) <= 1e-9)]
        if len(elements):
            distinct[name] = (("chain", "draw", f"{name}_element"), flat[..., elements])
    return xr.Dataset(distinct)


def diagnose(task: Task, draws: Arrays, diverging: np.ndarray) -> Diagnostics:
    return worst_of(monitored(task, draws), diverging)


def worst_of(quantities: xr.Dataset, diverging: np.ndarray) -> Diagnostics:
    bulk, tail = (
        az.ess(quantities, method=method).min(skipna=False).to_pandas() for method in ("bulk", "tail")
    )
    r_hat = az.rhat(quantities).max(skipna=False).to_pandas()
    return Diagnostics(
        chains=diverging.shape[0],
        draws=diverging.shape[1],
        ess_bulk=float(bulk.min(skipna=False)),
        ess_tail=float(tail.min(skipna=False)),
        r_hat=float(r_hat.max(skipna=False)),
        divergences=int(diverging.sum()),
        slowest=str(bulk.fillna(0).idxmin()),
    )
