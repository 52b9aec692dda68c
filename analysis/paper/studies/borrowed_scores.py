"""The paper's cross-validation as its code does it, with each held-out participant given another's weights.

Such a score hangs on a few extreme draws, so each run has as many draws as the authors', and runs are repeated.
"""

from dataclasses import replace
from itertools import count

import pandas as pd

from oldnew.inference.fitting import fit_task
from oldnew.inference.task import Sampling, Task
from oldnew.models.model import Model
from paper.analyses.comparison import PAPER_MODELS, compare
from paper.analyses.cross_validation import borrowed_weights, cell_scores, fold_tasks
from paper.edition import Edition

RUNS = 5
SAMPLING = replace(Sampling.at("standard"), kept_draws=5000, scored_draws=0)


def run(edition: Edition) -> pd.DataFrame:
    """The rows of `compare` for each `run`, with standard errors over cells as in the paper."""
    seeds, runs = count(1), {}
    for number in range(1, RUNS + 1):
        scores = {}
        for name in PAPER_MODELS:
            tasks = fold_tasks(Model.preset("paper", likelihood=name), edition.counts, seed=0)
            jobs = [(task.sampled(replace(SAMPLING, seed=next(seeds))),) for task in tasks]
            # These fits take hundreds of megabytes each, so only their scores leave the worker.
            scores[name] = pd.concat(edition.runner.map(_score, jobs, label=f"Run {number}, {name.upper()}"))
        runs[number] = compare(scores)
    return pd.concat(runs, names=["run"]).reset_index()


def _score(task: Task) -> pd.Series:
    fit = fit_task(task)
    return cell_scores(fit, borrowed_weights(fit))
