"""Which rows of the memory test count, and whose they are."""

from typing import NamedTuple

import pandas as pd

from oldnew.data import checks
from oldnew.data.labels import several
from oldnew.data.limits import check_limit
from oldnew.data.non_trials import non_trials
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
    roles = filter_rows(roles_of_test(sources.test, description), description, notes)
    n_skipped = roles.table.n_skipped

    def trials_of(roles: Roles, among: pd.Series) -> Roles:
        nonlocal n_skipped
        others = non_trials(roles.table.select(among), description, sources.trees)
        n_skipped += len(others)
        if len(others) == len(among):
            raise InputError(
                f"{roles.table.name} has no row with a truth or an answer. Check the columns for status and "
                "response, and name the right ones in a study description; `oldnew init` drafts one."
            )
        return roles.among(~among.index.to_series().isin(others))

    # Rows of nobody come first. The others wait for `exclude`, as an excluded person's file may lack columns.
    nameless = roles.table.text(roles.required("participant")) == ""
    if roles.source("study"):
        nameless |= roles.table.text(roles.source("study")) == ""
    roles = trials_of(roles, nameless) if nameless.any() else roles
    people = roles.identities()
    everyone = set(people["participant"].unique())
    check_limit("participants", len(everyone), roles.table.name, "Check the column for participant.")
    keep = ~excluded(people, description.exclude, notes)
    roles, people = roles.only(keep), people[keep]
    check_files(roles, people["participant"], description.files_per_participant)
    roles = trials_of(roles, keep[keep])
    if n_skipped:
        notes.append(
            f"Left out {several(n_skipped, 'row')} with no trial, such as instructions or extra headers."
        )
    notes += [*checks.file_notes(roles.table), *checks.column_notes(roles), *checks.name_notes(people)]
    return Chosen(roles, people, everyone)
