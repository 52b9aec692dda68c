"""Adding up tidy rows into counts."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from oldnew.data.counts import Counts
from oldnew.data.design import Design
from oldnew.data.experiment import Experiment
from oldnew.data.labels import natural, unify
from oldnew.data.roles import participant_label
from oldnew.errors import InputError


def make_participants(people: pd.DataFrame) -> pd.DataFrame:
    """`Counts.participants` from the columns study, name and any others: labelled, and in natural order."""
    table = people.drop_duplicates(["study", "name"]).astype({"study": str, "name": str})
    keys = [
        (natural(study), natural(name)) for study, name in zip(table["study"], table["name"], strict=True)
    ]
    table = table.iloc[sorted(range(len(table)), key=keys.__getitem__)]
    return table.set_index(participant_label(table["study"], table["name"]).rename("participant"))


def tally(rows: pd.DataFrame, design: Design, participants: pd.DataFrame) -> Counts:
    """Add up the `n` of each `response`, or of each `rating` if the design has those."""
    rows = rows[rows["participant"].isin(participants.index) & (rows["status"] != "")]
    places = pd.DataFrame(
        {
            "participant": participants.index.get_indexer(rows["participant"]),
            "cell": _positions(design.cells, rows),
        }
    )
    seen = places.assign(category=rows["category"].to_numpy()).drop_duplicates()
    unmixed = seen.drop_duplicates(["participant", "cell"], keep=False)
    category = np.full((len(participants), len(design.cells)), "", dtype=object)
    category[unmixed["participant"], unmixed["cell"]] = unmixed["category"].to_numpy()

    answer = _answer_positions(rows, design)
    counted = (answer >= 0) & (rows["n"].to_numpy() > 0)
    rows = rows[counted]
    apart = {"item": _items(rows)} if "item" in rows and (rows["item"] != "").all() else {}
    apart |= {slope.name: rows[slope.name].to_numpy() for slope in design.slopes if slope.scope != "between"}
    n = np.zeros((len(rows), design.n_answers), np.int64)
    n[np.arange(len(rows)), answer[counted]] = rows["n"]
    counts = Counts(design, participants, places[counted].assign(**apart), n, category.astype(str))
    return counts.added_up(list(apart))


def _positions(known: pd.DataFrame, rows: pd.DataFrame) -> NDArray[np.intp]:
    return pd.MultiIndex.from_frame(known).get_indexer(pd.MultiIndex.from_frame(rows[list(known)]))


def _answer_positions(rows: pd.DataFrame, design: Design) -> NDArray[np.intp]:
    """Each row's answer among those of its tree; -1 where it has none."""
    if design.kind == "ratings":
        return rows["rating"].fillna(0).to_numpy(np.intp) - 1
    known = [(tree.status, answer) for tree in design.trees for answer in tree.answers]
    in_tree = np.array([*(position for tree in design.trees for position in range(len(tree.answers))), -1])
    return in_tree[_positions(pd.DataFrame(known, columns=["status", "response"]), rows)]


def _items(rows: pd.DataFrame) -> NDArray[np.object_]:
    """A name that several categories have gets the category in brackets."""
    item, category = unify(rows["item"]), rows["category"].mask(rows["category"] == "")
    recurs = (category.groupby(item).transform("nunique") > 1) & category.notna()
    return (item.mask(recurs, item + " (" + rows["category"] + ")") if recurs.any() else item).to_numpy()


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
    if counts.design.kind == "categories":
        raise InputError("Counting again takes old/new answers, and this data holds a tree's categories.")
    answered = trials["response"].notna()
    said_old = trials["response"] == "old" if old is None else np.asarray(old, dtype=bool) & answered
    counted = answered | keep_missed
    for slope in counts.design.slopes:  # A missed trial may lack a value.
        if slope.scope != "between":
            counted &= trials[slope.name].notna() | ((trials["status"] == "new") & (slope.scope == "shared"))
    rows = trials.assign(response=np.where(said_old, "old", "new"), n=counted.astype(int))
    return tally(rows if "item" in counts.rows else rows.assign(item=""), counts.design, counts.participants)
