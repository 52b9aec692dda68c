"""What looks wrong in data that could be read."""

import difflib
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oldnew.data.counts import Counts
from oldnew.data.labels import code_key, column_key, is_blank, listing, natural, several
from oldnew.data.roles import Roles
from oldnew.errors import InputError

# Guessing is this many standard errors below chance about once in 30,000 times.
_FAR = 4


def _far_below_chance(n_old: NDArray, n_trials: NDArray) -> NDArray[np.bool_]:
    """The arguments' last axis holds old items, then new items."""
    with np.errstate(divide="ignore", invalid="ignore"):
        rates, overall = n_old / n_trials, n_old.sum(axis=-1) / n_trials.sum(axis=-1)
        error = np.sqrt(overall * (1 - overall) * (1 / n_trials).sum(axis=-1))
        return rates[..., 1] - rates[..., 0] > np.maximum(_FAR * error, 0.05)


def _by_status(counts: Counts) -> tuple[NDArray, NDArray]:
    starts = [0, counts.design.n_old_cells]
    return np.add.reduceat(counts.n_old, starts, axis=1), np.add.reduceat(counts.n_trials, starts, axis=1)


def refuse_reversed(counts: Counts, roles: Roles) -> None:
    for study in counts.studies:
        members = (counts.participants["study"] == study).to_numpy()
        n_old, n_trials = (values[members].sum(axis=0) for values in _by_status(counts))
        if _far_below_chance(n_old, n_trials):
            hits, false_alarms = n_old / n_trials
            columns = [*roles.source("status"), *roles.source("response"), *roles.source("n_old")]
            raise InputError(
                f"{roles.table.name}{f', study {study}' if study else ''}, "
                f'{"column " + listing(columns) if columns else "[[cells]]"}: "old" is the answer to '
                f"{hits:.0%} of old items and {false_alarms:.0%} of new items. That is so far below chance "
                "that old and new are probably reversed. Swap them in the data or in the study description; "
                "if they are right, set allow_below_chance = true there."
            )


def _who(labels: Iterable[str], what: str) -> Iterator[str]:
    if names := sorted(set(labels), key=natural):
        yield f"{several(len(names), 'participant')} {what}: {listing(names)}."


def column_notes(roles: Roles) -> Iterator[str]:
    """A misspelt optional column would be ignored, and its levels pooled."""
    used = {column_key(name) for role in roles.columns for name in roles.source(role)}
    unused = roles.table.spelling.keys() - used
    for role in ("study", "group", "phase", "condition", "category"):
        if roles.columns[role] is None and not roles.source(role):
            for key in difflib.get_close_matches(role, unused, n=1, cutoff=0.7):
                yield (
                    f'Column "{roles.table.spelling[key]}" is ignored. If it holds the {role}, rename it, or '
                    "name it under [columns] in the study description."
                )


def name_notes(people: pd.DataFrame) -> Iterator[str]:
    spellings = people.drop_duplicates(["participant", "spelt"])["participant"]
    yield from _who(spellings[spellings.duplicated()], "with a name in several spellings, read as one person")
    everyone = people.drop_duplicates("participant")
    blank = [study != "" and is_blank(study) for study in everyone["study"]]
    yield from _who(everyone["participant"][blank], "in a study whose name looks like a missing value")
    alike = everyone.assign(name=everyone["name"].map(code_key)).duplicated(["study", "name"], keep=False)
    yield from _who(everyone["participant"][alike], "with names that are the same number, kept apart")


def trial_notes(trials: pd.DataFrame) -> Iterator[str]:
    if (missed := trials["response"].isna()).any():
        each = trials["participant"][missed].value_counts().sort_index()
        yield (
            f"Left out {several(missed.sum(), 'trial')} of {len(trials):,} with a missed answer, from "
            f'{several(len(each), "participant")}; the most is {each.max():,}, from "{each.idxmax()}".'
        )
    length = trials.groupby(["study", "participant"]).size()
    usual = length.groupby("study").transform(lambda sizes: sizes.mode().iloc[0])
    if (length == usual).mean() > 0.7:
        odd = length.index.get_level_values("participant")[length != usual]
        yield from _who(odd, "with more or fewer trials than the rest, as from a cut-off or repeated file")
    answers = trials.groupby(["participant", "status", "phase", "condition", "response"]).size()
    if len(answers) == len(trials) and trials["response"].nunique() == 2:
        yield "No answer comes twice in a cell. Each row is read as one trial: are the rows counts?"
    named = trials[trials["item"] != ""]
    again = named.duplicated(["participant", "category", "item"])
    yield from _who(named["participant"][again], "tested on an item more than once, with every trial counted")


def count_notes(counts: Counts) -> Iterator[str]:
    labels, design = counts.participants.index, counts.design
    n_old, n_trials = _by_status(counts)
    said, answered = n_old.sum(axis=1), n_trials.sum(axis=1)
    yield from _who(
        labels[_far_below_chance(n_old, n_trials)], "far below chance, perhaps with keys reversed"
    )
    yield from _who(labels[(said == 0) | (said == answered)], "with the same answer to every item")
    yield from _who(labels[n_trials[:, 0] == 0], "with no old items")
    yield from _who(labels[n_trials[:, 1] == 0], "with no new items")
    yield from _who(labels[(counts.n_trials == 0).any(axis=1)], "with an empty cell")
    for _, cell in design.cells[~counts.n_trials.any(axis=0)].iterrows():
        yield f'Nobody has old items of phase "{cell["phase"]}" in condition "{cell["condition"]}".'
    seen = (
        counts.n_trials[:, : design.n_old_cells].reshape(len(counts), len(design.conditions), -1).any(axis=2)
    )
    if len(design.conditions) > 1 and (seen.sum(axis=1) <= 1).all():
        yield "Nobody has more than one condition. A factor between participants belongs in `group`."


def category_notes(counts: Counts, categories: pd.Series) -> Iterator[str]:
    """Why the data's categories give no category effect, where that is so."""
    named = sorted(set(categories.unique()) - {""}, key=natural)
    if len(named) < 2 or counts.category_code is not None:
        return
    if len(named) > 2:
        reason = f"it takes two categories, and there are {len(named):,} ({listing(named)})"
    elif "" in counts.categories:
        reason = "some cells mix the categories or have none"
    else:
        reason = "the categories are not counterbalanced, so it cannot be told from the other effects"
    yield f"The category effect is left out: {reason}."
