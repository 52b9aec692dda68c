"""Each participant's measures of memory and bias in each cell (Snodgrass and Corwin, 1988), and their means."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from oldnew.data.counts import Counts
from oldnew.data.design import Design, Factor, crossing
from oldnew.errors import InputError
from oldnew.results.classical.rates import category_names, shares
from oldnew.results.roc import area_under_roc, new_cell_of

CORRECTION = (
    "To keep rates of 0 and 1 finite, Br, d′ and c use rates with 0.5 added to every count of “old” answers and 1 to "
    "every number of trials (the log-linear correction). The other measures are uncorrected."
)
OF_BIAS = ("br", "c")


class Scores(NamedTuple):
    """One measure as (participant, cell), and the factors of those cells, of which the first changes fastest."""

    values: np.ndarray
    factors: tuple[Factor, ...]


def measure_names(design: Design) -> tuple[str, ...]:
    """`corrected` is corrected recognition, or Pr. A tree's measures are the rates of its categories."""
    if design.kind == "categories":
        return tuple(category_names(design.trees).values())
    return ("hit_rate", "false_alarm_rate", "corrected", "br", "d_prime", "c", *["auc"] * bool(design.scales))


def cell_measures(counts: Counts) -> dict[str, np.ndarray]:
    """Each of `measure_names` as (participant, cell of the first tree). It is NaN where trials are lacking."""
    design = counts.design
    if design.kind == "categories":
        rates = shares(counts.answers, counts.n_trials[..., None]).reshape(
            len(counts), len(design.trees), -1, design.n_answers
        )
        places = [(t, a) for t, tree in enumerate(design.trees) for a in range(len(tree.answers))]
        return {name: rates[:, t, :, a] for name, (t, a) in zip(measure_names(design), places, strict=True)}
    new = new_cell_of(counts)
    raw = shares(counts.n_old, counts.n_trials)
    moved = np.where(np.isnan(raw), np.nan, (counts.n_old + 0.5) / (counts.n_trials + 1))
    hits, false_alarms = moved[:, : len(new)], moved[:, new]
    return {
        "hit_rate": raw[:, : len(new)],
        "false_alarm_rate": raw[:, new],
        "corrected": raw[:, : len(new)] - raw[:, new],
        "br": false_alarms / (1 - hits + false_alarms),
        "d_prime": ndtri(hits) - ndtri(false_alarms),
        "c": -(ndtri(hits) + ndtri(false_alarms)) / 2,
    } | ({"auc": area_under_roc(counts)} if design.scales else {})


def scores_of(counts: Counts, measure: str) -> Scores:
    """Cells that share their new items can differ in bias only through their hits, so bias is their mean."""
    design = counts.design
    if measure not in (names := measure_names(design)):
        raise InputError(f"These data have no measure {measure!r}. Choose from: {', '.join(names)}.")
    values = cell_measures(counts)[measure]
    if design.kind != "categories" and measure in (*OF_BIAS, "false_alarm_rate"):
        return Scores(values.reshape(len(counts), design.n_pools, -1).mean(axis=-1), design.scoped("within"))
    return Scores(values, design.within)


def corrected_recognition(counts: Counts) -> pd.DataFrame:
    """A row for each participant and cell of old items, with `corrected` and the other `measure_names`."""
    people = counts.participants[["study"]].assign(group=counts.group).reset_index()
    table = people.merge(crossing(counts.design.within).assign(_=0), how="cross").drop(columns="_")
    measures = pd.DataFrame({name: values.ravel() for name, values in cell_measures(counts).items()})
    return pd.concat([table, measures], axis=1)


def descriptives(counts: Counts) -> pd.DataFrame:
    """For each `group`, cell of old items and `measure`: the `n` who have it, and their `mean` and `sd`."""
    design, tables = counts.design, []
    cells, measures = crossing(design.within), cell_measures(counts)
    for group in design.groups or [""]:
        for name, values in measures.items():
            own = pd.DataFrame(values[(counts.group == group).to_numpy()])
            tables.append(
                cells.assign(group=group, measure=name, n=own.count(), mean=own.mean(), sd=own.std())
            )
    within = [factor.name for factor in design.factors if factor.scope != "between"]
    return pd.concat(tables, ignore_index=True)[["group", *within, "measure", "n", "mean", "sd"]]
