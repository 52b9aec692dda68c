"""A table seen through a description: which rows count, whose they are, and what each column means."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import pandas as pd

from oldnew.data.description import Files
from oldnew.data.labels import (
    column_key,
    counted,
    each,
    is_blank,
    label_key,
    natural,
    quoted_list,
    unify,
    unify_codes,
)
from oldnew.data.sections import Codes
from oldnew.data.table import FILE, LINE, RawTable
from oldnew.errors import InputError


@dataclass(frozen=True, eq=False)
class Roles:
    """`columns` and `values` are those sections of a description; `heading` says where, for messages."""

    table: RawTable
    columns: Mapping[str, Any]
    values: Mapping[str, Mapping[str, Codes]]
    heading: str = "values"

    def source(self, role: str) -> Sequence[str]:
        """The columns that hold a role: none where the table lacks it, or the description turns it off."""
        if (named := self.columns.get(role)) is not None:
            return [name for name in named if name]
        return [self.table.spelling[column_key(role)]] if self.table.has(role) else []

    def required(self, role: str) -> Sequence[str]:
        return self.source(role) or [role]

    def named(self, role: str, columns: Sequence[str]) -> Self:
        return replace(self, columns={**self.columns, role: columns})

    def among(self, rows: pd.Series) -> Self:
        return replace(self, table=self.table.select(rows))

    def only(self, keep: pd.Series) -> Self:
        """Without the rows of participants who are left out. The others' files must be whole."""
        files = self.table.frame[FILE]
        self.table.refuse_damaged(set(files[~keep].unique()) - set(files[keep].unique()))
        return self.among(keep)

    def refuse(self, bad: pd.Series, role: str, problem: str) -> None:
        self.table.refuse(bad, self.source(role), problem)

    def labels(self, role: str, needed: pd.Series | bool = True) -> pd.Series:
        """The lab's own labels. Where none is `needed`, a code without a label stands as written."""
        codes = self.values.get(role)
        if not codes and not self.source(role):
            return pd.Series("", self.table.frame.index, dtype=object)
        if not codes:
            return self.table.text(self.source(role))
        labels = self.table.translate(self.required(role), codes)
        self.refuse(labels.isna() & needed, role, self._unknown(role, codes))
        return labels.where(labels.notna(), self.table.text(self.required(role)))

    def choices(self, role: str, default: Mapping[str, Codes]) -> pd.Series:
        """One of a fixed set of labels. Where `missed` is one, it takes the blanks that have no other."""
        codes = self.values.get(role) or default
        columns = self.required(role)
        labels = self.table.translate(columns, codes)
        if "missed" in default:
            labels = labels.mask(labels.isna() & each(self.table.text(columns), is_blank, bool), "missed")
        self.refuse(labels.isna(), role, self._unknown(role, default))
        return labels

    def _unknown(self, role: str, known: Mapping[str, Codes]) -> str:
        ratings = " If the column holds ratings, name it as `rating` under [columns]." * (role == "response")
        return (
            f"is an unknown label for {role}. Correct it, or say under [{self.heading}.{role}] in the "
            f"study description which of {quoted_list(known)} it means, or leave such rows out with [drop].{ratings}"
        )

    def identities(self) -> pd.DataFrame:
        """The study and name on each row, and the label that they make."""
        name = self.table.text(self.required("participant"))
        self.refuse(name == "", "participant", "names no participant. Fill it in, or remove the row.")
        study = unify_codes(self.labels("study"))
        if (study != "").any():
            self.refuse(study == "", "study", "names no study. Fill it in on every row.")
        spelt, name = name, unify(name)
        return pd.DataFrame(
            {"study": study, "name": name, "spelt": spelt, "participant": participant_label(study, name)}
        )


def participant_label(study: pd.Series, name: pd.Series) -> pd.Series:
    """A participant's unique label: the name, and the study in brackets where there is one."""
    return name.where(study == "", name + " (" + study + ")")


def wanted_columns(columns: Mapping[str, Any], *more: str) -> set[str]:
    """The keys of the columns that a description reads, by which the header is recognised."""
    return {column_key(name) for role, names in columns.items() for name in names or [role]} | {
        column_key(name) for name in more
    }


def filter_rows(roles: Roles, spec: Files, notes: list[str]) -> Roles:
    table = roles.table
    who = [*roles.required("participant"), *roles.source("study")]
    for verb, rules in (("keep", spec.keep), ("drop", spec.drop)):
        for column, codes in rules.items():
            keep = table.translate([column], {"listed": codes}).notna() == (verb == "keep")
            if not keep.any():
                raise InputError(
                    f'{table.name}, column "{column}": [{verb}] in the description leaves no row. '
                    f"The column holds {quoted_list(sorted(table.text([column]).unique(), key=natural))}."
                )
            people = each(table.text(who), label_key)
            lost = len(set(people) - set(people[keep]) - {""})
            whole = f", with all those of {counted(lost, 'participant')}" if lost else ""
            notes.append(f'[{verb}] on column "{column}" left out {counted((~keep).sum(), "row")}{whole}.')
            table = table.select(keep)
    return replace(roles, table=table)


def excluded(people: pd.DataFrame, names: Sequence[str], notes: list[str]) -> pd.Series:
    """Which rows belong to participants whom the description excludes, by name or by label."""
    everyone = people.drop_duplicates("participant").set_index("participant")["name"]
    keys = each(everyone, label_key), everyone.index.map(label_key)
    labels = set()
    for name in names:
        found = everyone.index[(keys[0] == label_key(name)) | (keys[1] == label_key(name))]
        if len(found) != 1:
            options = quoted_list(sorted(found if len(found) else everyone.index, key=natural))
            raise InputError(
                f'`exclude` lists "{name}", which fits {counted(len(found), "participant")}. '
                f"Write it as one of {options}."
            )
        labels.add(found[0])
    rows = people["participant"].isin(labels)
    if rows.all():
        raise InputError("`exclude` in the description leaves no participant.")
    if labels:
        who = quoted_list(sorted(labels, key=natural))
        notes.append(f"Excluded {counted(len(labels), 'participant')} ({counted(rows.sum(), 'row')}): {who}.")
    return rows


def check_files(roles: Roles, participant: pd.Series, expected: int) -> None:
    """Each participant has the stated number of files, and none of them is a copy of another."""
    frame = roles.table.frame
    pairs = pd.DataFrame({"participant": participant, FILE: frame[FILE]}).drop_duplicates()
    n_files = pairs["participant"].map(pairs["participant"].value_counts())
    if (n_files != expected).any():
        name = pairs["participant"][n_files != expected].iloc[0]
        files = pairs[FILE][pairs["participant"] == name].tolist()
        remedy = (
            "Remove the copy. If these are different people, add a column or a {field} of the path that "
            "tells them apart to `participant`; if they are parts of one test, set files_per_participant."
            if len(files) > expected
            else "Supply the missing file, or exclude the participant."
        )
        raise InputError(
            f'Participant "{name}" (column {quoted_list(roles.source("participant"))}) has '
            f"{counted(len(files), 'file')} in place of {expected}: {', '.join(files[:8])}. {remedy}"
        )
    if expected > 1:
        seen: dict[tuple[Any, ...], str] = {}
        rows = pd.util.hash_pandas_object(frame.drop(columns=[FILE, LINE]), index=False)
        for (name, file), hashes in rows.groupby([participant, frame[FILE]], sort=False):
            if (first := seen.setdefault((name, *hashes), file)) != file:
                raise InputError(f"{file} is a copy of {first}. Replace it with the right file.")
