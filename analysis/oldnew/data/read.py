"""A lab's files, or a DataFrame, as an `Experiment`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from oldnew.data import checks
from oldnew.data.arrange import arrange, order_labels, respell
from oldnew.data.description import Covariates, Description
from oldnew.data.experiment import Experiment
from oldnew.data.extras import Roster, read_covariates, read_expectancy
from oldnew.data.labels import listing, several
from oldnew.data.limits import check_limit
from oldnew.data.roles import Roles, check_files, excluded, filter_rows
from oldnew.data.sources import Source, Sources, locate
from oldnew.data.tally import make_participants, tally
from oldnew.data.tidying import tidy_rows
from oldnew.data.write import count_table
from oldnew.errors import InputError

_TRIAL_COLUMNS = [
    "participant",
    "study",
    "status",
    "phase",
    "condition",
    "category",
    "item",
    "response",
    "answer",
]


def read(
    source: Source,
    *,
    description: Description | Mapping[str, Any] | Path | str | None = None,
    phases: Sequence[str] | None = None,
    conditions: Sequence[str] | None = None,
    groups: Sequence[str] | None = None,
    covariates: Source | None = None,
) -> Experiment:
    """Read trials or counts.

    Parameters
    ----------
    source
        A CSV, TSV or xlsx file, a folder of them, a DataFrame, or a description that names its files.
    description
        A TOML file, or its content. By default the one beside the data, if there is one.
    phases, conditions, groups
        The labels in order: phases by time, the others with the reference first. They override the
        description's. Two or more labels in no stated order are refused, as the order decides signs.
        A DataFrame's ordered categorical column states its own.
    covariates
        A table with a row for each participant, in place of the one that the description names.

    Raises
    ------
    InputError
        With the file, the column, the value and the remedy.

    Examples
    --------
    >>> table = {"participant": "a", "status": ["old", "new"], "n_old": [17, 4], "n_trials": 20}
    >>> read(pd.DataFrame(table)).counts.n_old
    array([[17,  4]])
    """
    sources = locate(source, description, phases=phases, conditions=conditions, groups=groups)
    experiment, unordered = _read(sources, covariates)
    if unordered:
        raise InputError("\n".join(unordered))
    return experiment


@dataclass(frozen=True, eq=False)
class Preview:
    """What was read, to look at. It holds no `Counts` to fit, as nobody may have chosen its order."""

    table: pd.DataFrame
    facts: dict[str, str]
    notes: tuple[str, ...]


def preview(source: Source, *, covariates: Source | None = None, **options: Any) -> Preview:
    """As `read`, but labels in no stated order are put in natural order, with a note."""
    sources = locate(source, **options)
    experiment, unordered = _read(sources, covariates)
    counts, design = experiment.counts, experiment.counts.design
    facts = {
        "Description": str(sources.description_file or ""),
        "Participants": f"{len(counts):,}",
        "Answered trials": f"{counts.n_trials.sum():,}",
        "Studies": ", ".join(counts.studies),
        "Groups": ", ".join(counts.groups),
        "Phases": ", ".join(design.phases),
        "Conditions": ", ".join(design.conditions),
        "New items": "one pool" if len(design.pools) == 1 else "a pool for each condition",
        "Categories": ", ".join(filter(None, counts.categories[:20])),
        "Expectancy trials": "" if experiment.expectancy is None else f"{len(experiment.expectancy):,}",
        "Covariates": "" if experiment.covariates is None else ", ".join(experiment.covariates),
    }
    order_notes = [f"{line} Until then they are listed by name, and cannot be fitted." for line in unordered]
    stated = {name: fact for name, fact in facts.items() if fact}
    return Preview(count_table(counts), stated, (*experiment.notes, *order_notes))


def _read(sources: Sources, covariates: Source | None) -> tuple[Experiment, list[str]]:
    description = sources.description
    notes: list[str] = []
    unordered: list[str] = []
    roles = Roles(sources.test, dict(description.columns), dict(description.values))
    roles = filter_rows(roles, description, notes)
    people = roles.identities()
    everyone = set(people["participant"].unique())
    check_limit("participants", len(everyone), roles.table.name, "Check the column for participant.")
    keep = ~excluded(people, description.exclude, notes)
    roles, people = roles.only(keep), people[keep]
    check_files(roles, people["participant"], description.files_per_participant)
    notes += [*checks.column_notes(roles), *checks.name_notes(people)]

    rows = tidy_rows(roles, people["study"], description, notes).join(people[["participant", "study"]])
    answered = set(rows["participant"][rows["n_trials"] > 0].unique())
    if answered and (silent := sorted(set(people["participant"].unique()) - answered)):
        notes.append(f"Left out {several(len(silent), 'participant')} with no answers: {listing(silent)}.")
        rows = rows[rows["participant"].isin(answered)]
    design, rows = arrange(roles, rows, description, notes, unordered)
    people, groups = _with_groups(roles, people[people["participant"].isin(answered)], description, unordered)
    counts = tally(rows, design, make_participants(people), groups)
    if not description.allow_below_chance:
        checks.refuse_reversed(counts, roles)

    trials = None
    if "response" in rows:
        order = counts.participants.index.get_indexer(rows["participant"]).argsort(kind="stable")
        trials = rows.iloc[order][_TRIAL_COLUMNS].reset_index(drop=True)
        notes += checks.trial_notes(trials)
    notes += [*checks.count_notes(counts), *checks.category_notes(counts, rows["category"])]

    roster, expectancy, table = Roster(counts, everyone - answered, description), None, None
    if learning := description.expectancy:
        expectancy = read_expectancy(sources.extra(learning), learning, roster, notes)
    if covariates is not None or description.covariates:
        spec = description.covariates or Covariates()
        table = read_covariates(sources.extra(spec, covariates), spec, roster, notes)
    return Experiment(counts, trials, expectancy, table, tuple(notes)), unordered


def _with_groups(
    roles: Roles, people: pd.DataFrame, description: Description, unordered: list[str]
) -> tuple[pd.DataFrame, tuple[str, ...]]:
    labels = roles.labels("group")[people.index]
    groups = order_labels(roles, "group", labels, description.groups, unordered)
    people = people.assign(group=respell(labels, groups))
    roles.refuse(
        people["group"] != people.groupby("participant")["group"].transform("first"),
        "group",
        "is a second group for this participant. Correct it; or, if names recur between groups, list both "
        "columns for `participant` in the study description.",
    )
    return people, tuple(filter(None, groups))
