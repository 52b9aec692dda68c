"""The Gaussian process's curves at three places, under short names, and a table of several fits."""

from collections.abc import Mapping

import pandas as pd

from oldnew.figures.style import label
from oldnew.inference.fit import Fit
from oldnew.present.notation import with_interval
from oldnew.present.table import Table, column, side_by_side
from oldnew.present.tables import changes_table
from oldnew.results.curves import curve_changes, hyperparameters

# `rise` and `drop` are averages over the two conditions.
SHORT_NAMES = {
    "memory": "memory",
    "conditioning vs pre-conditioning": "rise",
    "post-conditioning vs conditioning": "drop",
    "CS+ vs CS-, pre-conditioning": "retroactive",
    "CS+ vs CS-, conditioning": "conditioning",
    "CS+ vs CS-, post-conditioning": "proactive",
}


def read_curves(fit: Fit) -> pd.DataFrame:
    """`curve_changes` along the first covariate, indexed by `name` and `place`."""
    changes = curve_changes(fit)
    return changes.assign(name=changes["weight"].map(SHORT_NAMES)).set_index(["name", "place"])


def readings_table(readings: pd.DataFrame) -> Table:
    return changes_table(readings.reset_index().assign(weight=lambda rows: rows["weight"].map(label)))


def refits_table(fits: Mapping[str, Fit]) -> Table:
    """For each fit: its length scale and noise, and how far two effects change along the covariate."""
    parts = {
        name: pd.concat([hyperparameters(fit), read_curves(fit).xs("change", level="place")])
        for name, fit in fits.items()
    }
    headings = {
        "Length scale": "length_scale",
        "Noise SD": "noise",
        "Conditioning effect": "conditioning",
        "Proactive effect": "proactive",
    }
    rows = pd.concat(parts, names=["covariate", "quantity"]).reset_index()
    frame = side_by_side(rows[rows["quantity"].isin(headings.values())], ["covariate"], "quantity")
    columns = {heading: column(name, with_interval) for heading, name in headings.items()}
    return Table(frame, {"Covariate": "covariate"} | columns)
