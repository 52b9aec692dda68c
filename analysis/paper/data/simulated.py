"""The simulated edition's data: one population, in the paper's design, with every measure that it used."""

import numpy as np
import pandas as pd
from scipy.special import expit

from oldnew.data.counts import Counts
from oldnew.data.experiment import Experiment
from oldnew.data.plan import plan_counts
from oldnew.inference.task import Task
from oldnew.models.estimates import PAPER_CATEGORIES, PAPER_DESIGN, PAPER_STUDY_SIZES, paper_parameters
from oldnew.models.learning import learning_schedule, simulate_expectancy
from oldnew.models.model import Model
from oldnew.models.simulation import simulate_counts

CONFIDENT_HITS, CONFIDENT_OTHERS = 0.75, 0.4


def paper_plan() -> Counts:
    return plan_counts(PAPER_DESIGN, PAPER_STUDY_SIZES, categories=PAPER_CATEGORIES)


def simulate_experiment(seed: int) -> Experiment:
    """Memory follows the fitted 2HT model. Learning rates and skin conductance are unrelated to it."""
    rng = np.random.default_rng(seed)
    task = Task(Model.preset("paper"), paper_plan())
    counts = simulate_counts(task.layout(), task.counts, paper_parameters(task.model) or {}, rng)
    people = counts.participants.index
    rates = pd.Series(expit(rng.normal(-1.6, 0.8, len(people))), people)
    schedule = learning_schedule(people, {"CS-": 0, "CS+": 2 / 3}, n_trials=30, seed=int(rng.integers(2**31)))
    arousal = rng.gamma(1.2, 0.07, len(people))
    scorings = {name: arousal + rng.normal(-0.02, 0.04, len(people)) for name in ("scr_ttp", "scr_cda")}
    return Experiment(
        counts,
        trials=_trials(counts, rng),
        expectancy=simulate_expectancy(schedule, rates, seed=int(rng.integers(2**31))),
        covariates=pd.DataFrame(scorings, people),
    )


def _trials(counts: Counts, rng: np.random.Generator) -> pd.DataFrame:
    """One row a trial, with a rating from 1 (definitely old) to 4 (definitely new)."""
    cells = counts.table()
    trials = cells.loc[cells.index.repeat(cells["n_trials"])]
    number = trials.groupby(level=0).cumcount()
    said_old = number < trials["n_old"]
    confident = rng.random(len(trials)) < np.where(
        said_old & (trials["status"] == "old"), CONFIDENT_HITS, CONFIDENT_OTHERS
    )
    return (
        trials[["participant", "study", "status", "phase", "condition", "category"]]
        .assign(
            item=trials["category"] + " " + trials["phase"] + " " + number.astype(str),
            response=np.where(said_old, "old", "new"),
            answer=np.where(said_old, 2 - confident, 3 + confident).astype(str),
        )
        .reset_index(drop=True)
    )
