"""Simulated data of the paper's design at any size. Run as a module, it fits one model to such data."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from oldnew.data.counts import Counts
from oldnew.data.plan import plan_counts
from oldnew.data.write import count_table, write_csv
from oldnew.inference.runner import Runner
from oldnew.inference.task import Task
from oldnew.models.estimates import PAPER_CATEGORIES, PAPER_DESIGN, paper_parameters
from oldnew.models.likelihoods import LIKELIHOODS
from oldnew.models.simulation import simulate_counts
from stan.cases import paper_model


def simulated(size: int, seed: int = 1, *, source: str = "2ht") -> Counts:
    """Four studies, drawn from the paper's estimates of the model named `source`."""
    studies = [len(part) for part in np.array_split(range(size), 4)]
    plan = plan_counts(PAPER_DESIGN, studies, categories=PAPER_CATEGORIES)
    likelihood = LIKELIHOODS[paper_model(source).likelihood]
    return simulate_counts(likelihood, paper_parameters(source), plan, np.random.default_rng(seed))


def write_counts(folder: Path, size: int, seed: int = 1) -> Path:
    path = folder / f"counts-{size}-{seed}.csv"
    write_csv(count_table(simulated(size, seed)), path)
    return path


def write_trials(folder: Path, size: int) -> Path:
    cells = count_table(simulated(size)).reset_index(drop=True)
    trials = cells.loc[cells.index.repeat(cells["n_trials"])]
    response = np.where(trials.groupby(level=0).cumcount() < trials["n_old"], "old", "new")
    path = folder / f"trials-{size}.csv"
    write_csv(trials.drop(columns=["n_old", "n_trials"]).assign(response=response), path)
    return path


def fit(name: str, size: int) -> None:
    """The paper's model at standard depth, on data from that model. The GP's covariate is noise."""
    counts = simulated(size, source="2ht" if name == "gp" else name)
    noise = pd.DataFrame({"x": np.random.default_rng(2).normal(size=size)}, counts.participants.index)
    task = Task(paper_model(name), counts, covariates=noise if name == "gp" else None)
    Runner(progress=False).run([task])[0].checked()


if __name__ == "__main__":
    fit(sys.argv[1], int(sys.argv[2]))
