"""Whether a fit's draws can be trusted."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from oldnew.inference.mixing import bulk_and_r_hat, tail_ess
from oldnew.inference.verdict import Diagnostics
from oldnew.models.parameters import Parameters, overall_moments
from oldnew.models.structure import Structure

# So many quantities at a time stay in the processor's cache.
BATCH = 32


def varying(values: np.ndarray) -> np.ndarray:
    """The flat positions of the elements of (chain, draw, ...) that are not fixed, and mirror no earlier one."""
    flat = values.reshape(*values.shape[:2], -1)
    elements = np.sort(np.unique(flat.mean(axis=1).round(12), axis=1, return_index=True)[1])
    return elements[~(np.ptp(flat, axis=(0, 1))[elements] <= 1e-9)]


def monitored(structure: Structure, draws: Parameters) -> dict[str, np.ndarray]:
    """Every population quantity that varies, as (element, chain, draw) arrays."""
    quantities = dict(draws)
    if structure.model.population.has_subgroups:
        quantities["differences between subgroups"] = np.diff(draws["mean"], axis=2)
    if "group_effect" in draws:
        quantities["group means"] = overall_moments(draws)[0][:, :, None] + draws["group_effect"]
    for name in sorted({"mean", "group means"} & set(quantities)):
        quantities[f"{name} by cell"] = quantities[name] @ structure.matrix.T
    distinct = {
        name: each.reshape(*each.shape[:2], -1)[..., varying(each)] for name, each in quantities.items()
    }
    return {name: np.moveaxis(values, -1, 0) for name, values in distinct.items() if values.size}


def in_batches(
    measure: Callable[[np.ndarray], tuple[np.ndarray, ...]], draws: np.ndarray, size: int
) -> np.ndarray:
    """The `size` values that `measure` gives for each quantity, as (value, quantity)."""
    found = [np.array(measure(draws[start : start + BATCH])) for start in range(0, len(draws), BATCH)]
    return np.hstack([np.zeros((size, 0)), *found])


def mixing_table(quantities: dict[str, np.ndarray]) -> pd.DataFrame:
    """`ess_bulk`, `ess_tail` and `r_hat` for each element, indexed by its quantity. NaN draws give NaN."""
    draws = np.ascontiguousarray(np.concatenate(list(quantities.values())))
    bulk, r_hat, tail = in_batches(lambda some: (*bulk_and_r_hat(some), tail_ess(some)), draws, 3)
    names = np.repeat(list(quantities), list(map(len, quantities.values())))
    table = pd.DataFrame({"ess_bulk": bulk, "ess_tail": tail, "r_hat": r_hat}, names)
    table[~np.isfinite(draws).all(axis=(1, 2))] = np.nan
    return table


def diagnose(structure: Structure, draws: Parameters, diverging: np.ndarray) -> Diagnostics:
    table = mixing_table(monitored(structure, draws))
    return Diagnostics(
        chains=diverging.shape[0],
        draws=diverging.shape[1],
        ess_bulk=float(table["ess_bulk"].min(skipna=False)),
        ess_tail=float(table["ess_tail"].min(skipna=False)),
        r_hat=float(table["r_hat"].max(skipna=False)),
        divergences=int(diverging.sum()),
        slowest=str(table["ess_bulk"].fillna(0).idxmin()),
    )
