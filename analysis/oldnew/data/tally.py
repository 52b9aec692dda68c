"""Adding up tidy rows into counts."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from oldnew.data.counts import Counts
from oldnew.data.design import Design
from oldnew.data.experiment import Experiment
from oldnew.data.labels import natural
from oldnew.data.roles import label
from oldnew.errors import InputError


def make_participants(people: pd.DataFrame) -> pd.DataFrame:
    """`Counts.participants` from the columns study, name and group: labelled, and in natural order."""
    rows = people[["study", "name", "group"]].drop_duplicates().itertuples(index=False)
    ordered = sorted(rows, key=lambda row: (natural(row.study), natural(row.name)))
    table = pd.DataFrame(ordered, columns=["study", "name", "group"])
    return table.set_index(label(table["study"], table["name"]).rename("participant"))


def tally(rows: pd.DataFrame, design: Design, participants: pd.DataFrame, groups: tuple[str, ...]) -> Counts:
    """Add up `n_old` and `n_trials` by participant and cell."""
    kinds = list(design.cells)
    cell = pd.MultiIndex.from_frame(design.cells).get_indexer(pd.MultiIndex.from_frame(rows[kinds]))
    shape = len(participants), design.n_cells
    position = np.ravel_multi_index((participants.index.get_indexer(rows["participant"]), cell), shape)
    n_old, n_trials = (
        np.bincount(position, rows[name], np.prod(shape)).astype(np.int64).reshape(shape)
        for name in ("n_old", "n_trials")
    )
    seen = pd.DataFrame({"position": position, "category": rows["category"].to_numpy()}).drop_duplicates()
    unmixed = seen.drop_duplicates("position", keep=False)
    category = np.full(shape, "", dtype=object)
    category.flat[unmixed["position"].to_numpy()] = unmixed["category"].to_numpy()
    return Counts(design, participants, n_old, n_trials, category.astype(str), groups)


def recount(experiment: Experiment, *, old: ArrayLike | None = None, keep_missed: bool = False) -> Counts:
    """Count the same trials under another rule.

    Parameters
    ----------
    old
        For each trial, whether it counts as an "old" answer. By default, as it was read.
    keep_missed
        Whether missed answers stay among the trials, where they count as "new".

    Examples
    --------
    >>> from oldnew.data.read import read
    >>> trials = {"participant": "a", "status": ["old", "old", "new"], "response": ["old", None, "new"]}
    >>> recount(read(pd.DataFrame(trials)), keep_missed=True).n_trials
    array([[2, 1]])
    """
    trials, counts = experiment.trials, experiment.counts
    if trials is None:
        raise InputError("Counting again takes single trials, and this data holds only counts.")
    answered = trials["response"].notna()
    said_old = trials["response"] == "old" if old is None else np.asarray(old, dtype=bool) & answered
    rows = trials.assign(n_old=said_old, n_trials=answered | keep_missed)
    rows = rows[rows["participant"].isin(counts.participants.index)]
    return tally(rows, counts.design, counts.participants, counts.groups)
