"""The whole wait for a converged answer, from a command's start, in oldnew and in brms on the same model and data."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
import pandas as pd
from scipy.special import ndtri

import oldnew
from benchmarks.commands import OLDNEW
from benchmarks.watching import watch
from oldnew.inference.task import Task
from oldnew.models.model import Model
from oldnew.models.multinomial import cell_probabilities

SCRIPT = Path(__file__).with_name("brms.R")
PARTICIPANTS = 100
# With 1,000 of warm-up. The first is brms's default, and only the run that converges is counted.
ITERATIONS, NOT_CONVERGED = (2000, 3000, 5000, 9000, 17_000), 3
CASES = {
    "old/new": ({"model": "sdt", "conditions": ["a", "b"], "effects": 0.3}, ["--model", "sdt"]),
    "ratings": ({"ratings": 6, "trials": 100}, ["--formula", "gaps ~ 1 + (0 | participant)"]),
}


def measure() -> Iterator[pd.DataFrame]:
    if (
        not shutil.which("Rscript")
        or subprocess.run(["Rscript", "-e", "library(brms)"], capture_output=True).returncode
    ):
        click.echo("R with brms was not found, so that baseline is left out.", err=True)
        return
    for name, (assumed, options) in CASES.items():
        with TemporaryDirectory() as scratch:
            counts, environment = Path(scratch, "counts.csv"), os.environ | {"OLDNEW_CACHE": scratch}
            alike = {"formulas": options[1]} if name == "ratings" else {}
            table = oldnew.simulate(PARTICIPANTS, out=counts, **assumed, **alike)  # type: ignore[arg-type]
            (_with_ratings(table) if name == "ratings" else _with_weights(counts)).to_csv(
                Path(scratch, "brms.csv")
            )
            rows = {
                f"oldnew, {run} run": watch([*OLDNEW, "fit", counts, *options], environment)
                for run in ("first", "later")
            }
            for iterations in ITERATIONS:
                used = watch(
                    ["Rscript", SCRIPT, name, Path(scratch, "brms.csv"), str(iterations)], environment
                )
                if used["exit_code"] != NOT_CONVERGED:
                    break
            rows[f"brms, {iterations:,} iterations"] = used
        found = pd.DataFrame.from_dict(rows, orient="index").rename_axis("program").reset_index()
        yield found.assign(answers=name, ratio=used["seconds"] / found["seconds"])


def _with_ratings(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["n"] > 0].assign(old=lambda rows: (rows["status"] == "old").astype(int))


def _with_weights(counts: Path) -> pd.DataFrame:
    """Signal detection is linear in its weights, so one unit of each gives its column."""
    task = Task(Model.preset(likelihood="sdt"), oldnew.read(counts).counts)
    columns = ndtri(cell_probabilities(task.structure, np.eye(len(task.structure.weights)))[..., 1]).T
    table = task.counts.table()
    return table.join(pd.DataFrame(columns.round(9)[table.index % len(columns)]).add_prefix("w"))
