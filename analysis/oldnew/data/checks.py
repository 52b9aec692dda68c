"""What looks wrong in data that could be read."""

import difflib
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oldnew.data.counts import Counts
from oldnew.data.labels import code_key, column_key, counted, each, is_blank, label_key, natural, quoted_list
from oldnew.data.roles import Roles
from oldnew.data.table import RawTable
from oldnew.errors import InputError

# Guessing is this many standard errors below chance about once in 30,000 times.
_FAR = 4
_REVERSED_SCALE = (
    " A scale on which 1 is surest old is listed under [values], as in rating = [6, 5, 4, 3, 2, 1]."
)


def _far_below_chance(n_old: NDArray, n_trials: NDArray) -> NDArray[np.bool_]:
    """The arguments' last axis holds old items, then new items."""
    with np.errstate(divide="ignore", invalid="ignore"):
        rates, overall = n_old / n_trials, n_old.sum(axis=-1) / n_trials.sum(axis=-1)
        error = np.sqrt(overall * (1 - overall) * (1 / n_trials).sum(axis=-1))
        return rates[..., 1] - rates[..., 0] > np.maximum(_FAR * error, 0.05)


def _by_status(counts: Counts) -> tuple[NDArray, NDArray]:
    kinds = counts.design.cells["status"].to_numpy()[:, None] == np.array(["old", "new"])
    return counts.n_old @ kinds, counts.n_trials @ kinds


def refuse_reversed(counts: Counts, roles: Roles, answer: str) -> None:
    """`answer` is the role that the counts come from."""
    for study in counts.studies:
        members = (counts.participants["study"] == study).to_numpy()
        n_old, n_trials = (values[members].sum(axis=0) for values in _by_status(counts))
        if _far_below_chance(n_old, n_trials):
            hits, false_alarms = n_old / n_trials
            columns = [*roles.source("status"), *roles.source(answer), *roles.source("n_old")]
            raise InputError(
                f"{roles.table.name}{f', study {study}' if study else ''}, "
                f'{"column " + quoted_list(columns) if columns else "[[cells]]"}: "old" is the answer to '
                f"{hits:.0%} of old items and {false_alarms:.0%} of new items. That is so far below chance "
                "that old and new are probably reversed. Swap them in the data or in the study description; "
                "if they are right, set allow_below_chance = true there."
                + (_REVERSED_SCALE if answer == "rating" else "")
            )


def _who(labels: Iterable[str], what: str) -> Iterator[str]:
    if names := sorted(set(labels), key=natural):
        yield f"{counted(len(names), 'participant')} {what}: {quoted_list(names)}."


def file_notes(table: RawTable) -> Iterator[str]:
    if table.passed_over:
        yield (
            f"Did not read {counted(len(table.passed_over), 'file')} of another kind: "
            f"{quoted_list((path.name for path in table.passed_over), 4)}. To choose the files, set `files` in the "
            "study description."
        )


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


def trial_notes(trials: pd.DataFrame, unfiltered: RawTable, roles: Roles) -> Iterator[str]:
    if (missed := trials["response"].isna()).any():
        n_missed = trials["participant"][missed].value_counts().sort_index()
        yield (
            f"Left out {counted(missed.sum(), 'trial')} of {len(trials):,} with a missed answer, from "
            f'{counted(len(n_missed), "participant")}; the most is {n_missed.max():,}, from "{n_missed.idxmax()}".'
        )
    # A difference that `keep` or `drop` made is no sign of a damaged file.
    person = each(unfiltered.text([*roles.required("participant"), *roles.source("study")]), label_key)
    sizes = trials[["study", "participant"]].assign(in_file=person.map(person.value_counts()))
    sizes = sizes.groupby(["study", "participant"])["in_file"].agg(["first", "size"])
    odd = sizes != sizes.groupby("study").transform(lambda values: values.mode().iloc[0])
    if odd.mean().min() < 0.3:
        names = odd.index.get_level_values("participant")[odd.all(axis=1)]
        yield from _who(names, "with more or fewer trials than the rest, as from a cut-off or repeated file")
    answers = trials[~missed].drop(columns="item")
    if (
        not missed.any()
        and answers["answer"].nunique() > 1
        and not answers.select_dtypes(exclude=float).duplicated().any()
    ):
        yield "No answer comes twice in a cell. Each row is read as one trial: are the rows counts?"
    named = trials[trials["item"] != ""]
    again = named.duplicated(["participant", "category", "item"])
    yield from _who(named["participant"][again], "tested on an item more than once, with every trial counted")


def design_notes(counts: Counts, rows: pd.DataFrame) -> Iterator[str]:
    if counts.design.kind != "categories":
        yield from _answer_notes(counts)
    yield from _cell_notes(counts)
    yield from _confounds(counts)
    yield from _category_notes(counts, rows["category"])
    unnamed = rows["n"][rows["item"] == ""].sum()
    if 0 < unnamed < rows["n"].sum():
        yield f"There can be no item effects, as the item is blank on {counted(unnamed, 'answered trial')}."


def _answer_notes(counts: Counts) -> Iterator[str]:
    labels = counts.participants.index
    n_old, n_trials = _by_status(counts)
    said, answered = n_old.sum(axis=1), n_trials.sum(axis=1)
    yield from _who(
        labels[_far_below_chance(n_old, n_trials)], "far below chance, perhaps with keys reversed"
    )
    yield from _who(labels[(said == 0) | (said == answered)], "with the same answer to every item")
    yield from _who(labels[n_trials[:, 0] == 0], "with no old items")
    yield from _who(labels[n_trials[:, 1] == 0], "with no new items")


def _cell_notes(counts: Counts) -> Iterator[str]:
    design, filled = counts.design, counts.n_trials > 0
    yield from _who(counts.participants.index[~filled.all(axis=1)], "with an empty cell")
    for _, cell in design.cells[~filled.any(axis=0)].iterrows():
        levels = " in ".join(f'{name} "{level}"' for name, level in cell.iloc[1:].items() if level)
        yield f"Nobody has {cell['status']} items of {levels}."
    for factor in design.within:
        seen = filled @ (design.cells[factor.name].to_numpy()[:, None] == np.array(factor.levels))
        if len(factor.levels) > 1 and (seen.sum(axis=1) <= 1).all():
            yield f"Nobody has more than one {factor.name}. A factor between participants belongs in `group`."


def _confounds(counts: Counts) -> Iterator[str]:
    for factor in counts.design.between:
        in_study = counts.participants.groupby("study")[factor.name].nunique()
        if len(factor.levels) > 1 and (in_study == 1).all():
            yield (
                f"Study and {factor.name} are confounded: each study has one {factor.name} only, so the effect "
                f"of {factor.name} cannot be told from other differences between the studies."
            )


def _category_notes(counts: Counts, categories: pd.Series) -> Iterator[str]:
    """Why the data's categories give no category effect, where that is so."""
    named = sorted(set(categories.unique()) - {""}, key=natural)
    if len(named) < 2 or counts.category_code is not None:
        return
    if len(named) > 2:
        reason = f"it takes two categories, and there are {len(named):,} ({quoted_list(named)})"
    elif "" in counts.categories:
        reason = "some cells mix the categories or have none"
    else:
        reason = "the categories are not counterbalanced, so it cannot be told from the other effects"
    yield f"The category effect is left out: {reason}."
