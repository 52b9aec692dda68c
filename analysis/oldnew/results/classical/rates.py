"""How often each participant gave an answer, as a share of their trials."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from oldnew.data.counts import Counts
from oldnew.data.design import Tree
from oldnew.data.experiment import Experiment
from oldnew.data.tally import recount


def with_missed_as_errors(experiment: Experiment) -> Counts:
    """The counts with each missed answer scored as an error: a miss if old, a false alarm if new."""
    trials = experiment.trials
    if trials is None:
        return experiment.counts
    wrong = trials["status"].map({"old": "new", "new": "old"})
    return recount(replace(experiment, trials=trials.assign(response=trials["response"].fillna(wrong))))


def cell_rates(counts: Counts) -> pd.DataFrame:
    """The count table with the `rate` of the `answer` "old" or, for a tree, with a row for each category.

    The rate is missing in an empty cell.
    """
    table = counts.table().assign(group=counts.group.repeat(len(counts.design.cells)).to_numpy())
    if counts.design.kind != "categories":
        return table.assign(answer="old", rate=table["n_old"] / table["n_trials"])
    trees = {tree.status: tree.answers for tree in counts.design.trees}
    table = table.assign(answer=table["status"].map(trees)).explode("answer")
    given = counts.answers.reshape(-1, counts.design.n_answers)[
        table.index, table.groupby(level=0).cumcount()
    ]
    return table.assign(rate=given / table["n_trials"]).reset_index(drop=True)


def participant_rates(counts: Counts) -> pd.DataFrame:
    """Each participant's `hit_rate` and `false_alarm_rate` over all trials, and their difference, `corrected`."""
    is_old = (counts.design.cells["status"] == "old").to_numpy()
    statuses = np.column_stack([is_old, ~is_old]).astype(int)
    hits, false_alarms = shares(counts.n_old @ statuses, counts.n_trials @ statuses).T
    rates = {"hit_rate": hits, "false_alarm_rate": false_alarms, "corrected": hits - false_alarms}
    return counts.participants.assign(group=counts.group, **rates)


def mean_rates(counts: Counts) -> pd.DataFrame:
    """For each study: `n`, and the mean over participants of each of `participant_rates`."""
    studies = participant_rates(counts).groupby("study", sort=False)
    return studies.size().to_frame("n").join(studies[["hit_rate", "false_alarm_rate", "corrected"]].mean())


def category_names(trees: Iterable[Tree]) -> dict[tuple[str, str], str]:
    """By status and answer. If two trees have an answer of one name, each name begins with its tree's."""
    places = [(tree.status, answer) for tree in trees for answer in tree.answers]
    distinct = len({answer for _, answer in places}) == len(places)
    return {place: place[1] if distinct else ": ".join(place) for place in places}


def shares(given: np.ndarray, trials: np.ndarray) -> np.ndarray:
    """NaN where there are no trials."""
    return given / np.where(trials > 0, trials, np.nan)
