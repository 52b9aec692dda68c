"""The simulated edition's data: one population, in the paper's design, with every measure that it used."""

import numpy as np
import pandas as pd
from scipy.special import expit

from oldnew.data.counts import SCALE, Counts
from oldnew.data.experiment import Experiment
from oldnew.data.plan import plan_counts
from oldnew.data.tally import tally
from oldnew.inference.task import Task
from oldnew.models.estimates import PAPER_CATEGORIES, PAPER_DESIGN, PAPER_STUDY_SIZES, paper_parameters
from oldnew.models.learning import learning_schedule, simulate_expectancy
from oldnew.models.model import Model
from oldnew.models.simulation import simulate_counts

# Study 1 asked how sure people were in four steps, and the others in two.
STEPS_OF_CONFIDENCE = {"1": 4, "2": 2, "3": 2, "4": 2}
# In log-odds of the surer half of those steps.
SURE_OF_HITS, SURE_OF_OTHERS, SD_OF_SURENESS = 0.7, -0.5, 0.7


def paper_plan() -> Counts:
    return plan_counts(PAPER_DESIGN, PAPER_STUDY_SIZES, categories=PAPER_CATEGORIES)


def simulate_experiment(seed: int) -> Experiment:
    """Memory follows the fitted 2HT model. Learning rates, skin conductance and pictures are unrelated to it."""
    rng = np.random.default_rng(seed)
    task = Task(Model.preset("paper"), paper_plan())
    counts = simulate_counts(task.layout(), task.counts, paper_parameters(task.model) or {}, rng)
    people = counts.participants.index
    rates = pd.Series(expit(rng.normal(-1.6, 0.8, len(people))), people)
    schedule = learning_schedule(people, {"CS-": 0, "CS+": 2 / 3}, n_trials=30, seed=int(rng.integers(2**31)))
    arousal = rng.gamma(1.2, 0.07, len(people))
    scorings = {name: arousal + rng.normal(-0.02, 0.04, len(people)) for name in ("scr_ttp", "scr_cda")}
    trials = _with_confidence(_trials(counts, rng), rng)
    scales = 2 * counts.participants["study"].map(STEPS_OF_CONFIDENCE)
    rated, raters = (
        counts.design.rated(*scales.unique().tolist()),
        counts.participants.assign(**{SCALE: scales}),
    )
    return Experiment(
        tally(trials.assign(n=1), counts.design, counts.participants),
        trials=trials,
        ratings=tally(trials.assign(n=1), rated, raters),
        no_ratings="",
        expectancy=simulate_expectancy(schedule, rates, seed=int(rng.integers(2**31))),
        covariates=pd.DataFrame(scorings, people),
    )


def simulate_encoding(experiment: Experiment, seed: int) -> pd.DataFrame:
    """The old pictures in a random order, which at conditioning has the expectancy trials' shocks."""
    assert experiment.trials is not None and experiment.expectancy is not None
    old = experiment.trials.query("status == 'old'").sample(frac=1, random_state=seed)
    schedule = experiment.expectancy.sample(frac=1, random_state=seed)
    keys = ["participant", "condition", "number"]
    trials = old.assign(
        position=old.groupby(["participant", "phase"]).cumcount() + 1,
        number=old.groupby(["participant", "phase", "condition"]).cumcount(),
    ).merge(schedule.assign(number=schedule.groupby(keys[:2]).cumcount()), on=keys)
    conditioning = trials["phase"] == "conditioning"
    trials = trials.assign(
        position=trials["position"].mask(conditioning, trials["trial"]),
        shocked=conditioning & (trials["outcome"] == 1),
        part=trials["phase"].map(PAPER_DESIGN.levels("phase").index),
    ).sort_values(["part", "participant", "position"], ignore_index=True)
    return trials[["participant", "item", "phase", "position", "shocked"]]


def _trials(counts: Counts, rng: np.random.Generator) -> pd.DataFrame:
    """One row a trial. Each study's pictures are dealt to the cells anew for each participant."""
    cells = counts.table()
    trials = cells.loc[cells.index.repeat(cells["n_trials"])]
    said_old = trials.groupby(level=0).cumcount() < trials["n_old"]
    trials = trials.assign(response=np.where(said_old, "old", "new")).reset_index(drop=True)
    shuffled = trials.sample(frac=1, random_state=rng)
    picture = (shuffled.groupby(["participant", "category"]).cumcount() + 1).astype(str)
    trials["item"] = trials["study"] + " " + trials["category"] + "_" + picture
    return trials[["participant", "study", "status", "phase", "condition", "category", "item", "response"]]


def _with_confidence(trials: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """With a `rating` from surest new to surest old, and an `answer` in the codes of the raw files."""
    said_old, steps = trials["response"] == "old", trials["study"].map(STEPS_OF_CONFIDENCE)
    person, people = pd.factorize(trials["participant"])
    sureness = np.where(said_old & (trials["status"] == "old"), SURE_OF_HITS, SURE_OF_OTHERS)
    sureness += rng.normal(0, SD_OF_SURENESS, len(people))[person] + rng.logistic(size=len(trials))
    confidence = np.ceil(expit(sureness) * steps).astype(int)
    rating = (steps + confidence).where(said_old, steps + 1 - confidence)
    in_two_steps = said_old.map({True: "1 ", False: "2 "}) + confidence.astype(str)
    return trials.assign(
        answer=(5 - rating).astype(str).where(steps == 2, in_two_steps), rating=rating.astype(float)
    )
