"""Simulated files of any size for each kind of model."""

from pathlib import Path

import numpy as np

import oldnew
from oldnew.data.write import write_csv
from paper.edition import ROOT

TREE = ROOT / "examples" / "singmann2013.eqn"
TWO_FACTORS = {"depth": ["shallow", "deep"], "delay": ["hour", "week"]}
# What `oldnew.simulate` takes for each kind of input. With nothing, it gives the paper's design.
KINDS = {
    "old/new": {},
    "ratings": {"factors": TWO_FACTORS, "ratings": 6, "effects": 0.3},
    "tree": {"model": TREE, "conditions": ["a", "b"], "trials": 50},
    "items": {"conditions": ["a", "b"], "items": True, "trials": 40},
}


def write_counts(folder: Path, size: int, seed: int = 1, kind: str = "old/new") -> Path:
    """A count table, with its study description beside it."""
    path = folder / f"{kind.replace('/', '-')}-{size}-{seed}" / "counts.csv"
    oldnew.simulate(size, seed=seed, out=path, **KINDS[kind])  # type: ignore[arg-type]
    return path


def write_trials(folder: Path, size: int) -> Path:
    """The same experiment as `write_counts` gives by default, with a row for each trial."""
    cells = oldnew.simulate(size)
    trials = cells.loc[cells.index.repeat(cells["n_trials"])]
    response = np.where(trials.groupby(level=0).cumcount() < trials["n_old"], "old", "new")
    path = folder / f"trials-{size}" / "trials.csv"
    write_csv(trials.drop(columns=["n_old", "n_trials"]).assign(response=response), path)
    return path
