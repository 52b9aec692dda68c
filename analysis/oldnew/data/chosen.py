"""Which rows of the memory test count, and whose they are."""

from typing import NamedTuple

import pandas as pd

from oldnew.data import checks
from oldnew.data.labels import counted
from oldnew.data.limits import check_limit
from oldnew.data.non_trials import non_trials, totals
from oldnew.data.roles import Roles, check_files, excluded, filter_rows
from oldnew.data.sources import Sources
from oldnew.data.studies import roles_of_test
from oldnew.errors import InputError


class Chosen(NamedTuple):
    """`people` has the study, name and label on each row. `everyone` has the labels of excluded people too."""

    roles: Roles
    people: pd.DataFrame
    everyone: set[str]


def chosen_rows(sources: Sources, notes: list[str]) -> Chosen:
    description = sources.description
    unfiltered = roles_of_test(sources.test, description)
    roles = filter_rows(unfiltered, description, notes)
    added_up = totals(unfiltered)[roles.table.frame.index]

    def only_trials(roles: Roles, among: pd.Series) -> Roles:
        others = non_trials(roles.table.select(among & ~added_up[among.index]), description, sources.trees)
        trial = ~(among.index.to_series().isin(others) | (among & added_up[among.index]))
        if not trial.any():
            raise InputError(
                f"{roles.table.name} has no row with a truth or an answer. Check the columns for status and "
                "response, and name the right ones in a study description; `oldnew init` drafts one."
            )
        return roles.among(trial)

    # Rows of nobody come first. The others wait for `exclude`, as an excluded person's file may lack columns.
    nameless = roles.table.text(roles.required("participant")) == ""
    if roles.source("study"):
        nameless |= roles.table.text(roles.source("study")) == ""
    roles = only_trials(roles, nameless) if nameless.any() else roles
    people = roles.identities()
    everyone = set(people["participant"].unique())
    check_limit("participants", len(everyone), roles.table.name, "Check the column for participant.")
    keep = ~excluded(people, description.exclude, notes)
    roles, people = roles.only(keep), people[keep]
    check_files(roles, people["participant"], description.files_per_participant)
    roles = only_trials(roles, keep[keep])
    if n_others := roles.table.n_skipped + len(added_up) - (~keep).sum() - len(roles.table.frame):
        notes.append(
            f"Left out {counted(n_others, 'row')} with no trial, such as instructions, extra headers or totals."
        )
    people = people[~added_up[people.index]]
    notes += [*checks.file_notes(roles.table), *checks.column_notes(roles), *checks.name_notes(people)]
    return Chosen(roles, people, everyone)
