"""The tables of the paper's main model: its weights, and its estimates."""

from collections.abc import Mapping
from fractions import Fraction

import numpy as np
import pandas as pd

from oldnew.figures.style import label
from oldnew.inference.fit import Fit
from oldnew.models.structure import Structure
from oldnew.present.notation import sentence_case, with_interval
from oldnew.present.table import Row, Table, column
from oldnew.results.estimates import estimate
from paper.analyses.correlations import memory_labels
from paper.analyses.reproduction import PHASE_IDS

HEADINGS = {"mean": "Mean", "sd": "SD over participants", "study_sd": "SD over studies"}
MAIN_ESTIMATES = {
    ("pre", "effect"): "Retroactive effect",
    ("cond", "effect"): "Conditioning effect",
    ("post", "effect"): "Proactive effect",
    ("r", "pre_cond"): "Retroactive with conditioning effect",
    ("r", "cond_post"): "Conditioning with proactive effect",
    ("r", "phases"): "One change between phases with the other",
}


def contrast_table(structure: Structure) -> Table:
    """What each cell of old pictures contributes to each memory weight."""
    old = structure.design.cells.query("status == 'old'")
    cells = (old["condition"].map(label) + " " + old["phase"].map(PHASE_IDS)).tolist()
    contrasts = np.linalg.inv(structure.to_cells("memory")[:, structure.of_parameter("memory")])
    frame = pd.DataFrame(contrasts.round(12) + 0.0, memory_labels(structure), cells)
    return Table(frame, {"Weight": _weight} | {cell: column(cell, _fraction) for cell in cells})


def population_table(fit: Fit) -> Table:
    posterior = fit.posterior.isel(subgroup=0, drop=True)
    parts = {name: estimate(posterior[name]).set_index("weight") for name in HEADINGS}
    frame = pd.concat(
        {name: part[["mean", "lower", "upper"]] for name, part in parts.items()}, axis="columns"
    )
    return Table(
        frame, {"Weight": _weight} | {text: column(name, with_interval) for name, text in HEADINGS.items()}
    )


def refit_table(fits: Mapping[str, pd.DataFrame]) -> Table:
    """The main rows of `named_estimates`, in a column for each fit."""
    frame = pd.concat(
        {
            heading: found.loc[list(MAIN_ESTIMATES), ["mean", "lower", "upper"]]
            for heading, found in fits.items()
        },
        axis="columns",
    )
    columns = {
        heading: lambda row, heading=heading: with_interval(row[heading], bounded=row["of"] == "r")
        for heading in fits
    }
    return Table(frame, {"Estimate": lambda row: MAIN_ESTIMATES[row["of"], row["estimate"]], **columns})


def _weight(row: Row) -> str:
    name = {"memory": "overall memory", "bias": "overall guessing"}.get(row["weight"], row["weight"])
    return sentence_case(label(name).replace("bias", "guessing"))


def _fraction(value: float) -> str:
    return str(Fraction(value).limit_denominator(100)).replace("-", "−")
