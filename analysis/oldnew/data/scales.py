"""How many ratings each participant could choose from. That decides where the middle is."""

from collections.abc import Iterator

import pandas as pd

from oldnew.data.labels import counted, natural, quoted_list
from oldnew.data.limits import check_limit
from oldnew.data.roles import Roles
from oldnew.errors import InputError

# With fewer answers than this, an unused rating says nothing about the scale.
_ENOUGH = 20
_STATE = "State the length as n_ratings in the study description, or in a column of that name."


def scale_lengths(roles: Roles, rows: pd.DataFrame, notes: list[str]) -> pd.Series:
    """By participant: the stated length, or else the highest rating that their study's rows list."""
    rows = rows[rows["rating"].notna()]
    stated = rows.groupby("participant")["n_ratings"]
    if (several_scales := stated.nunique() > 1).any():
        raise InputError(
            f'{roles.table.name}: participant "{several_scales.idxmax()}" has scales of different lengths. '
            "Each person needs one scale: correct `n_ratings`, or the columns in [[cells]]."
        )
    lengths = stated.first()
    unstated = rows[rows["participant"].isin(lengths.index[lengths.isna()])]
    highest = unstated.groupby("study")["rating"].max().astype(int)
    for study, theirs in unstated.groupby("study"):
        where = roles.table.name + (f", study {study}" if study else "")
        refuse_stray_top(roles, "rating", theirs["rating"])
        for mixed in shorter_scales(theirs):
            raise InputError(f"{where}: {mixed} If all had one scale, state its length as n_ratings there.")
        if highest[study] + 1 in highest.to_numpy():
            raise InputError(
                f"{where}: the ratings stop at {highest[study]}, and in another study at {highest[study] + 1}. "
                f"Either its scale is shorter, or nobody chose the last rating. {_STATE}"
            )
        if highest[study] % 2 and theirs["n"].all():
            notes.append(
                f"The scale{f' of study {study}' if study else ''} is taken to end at {highest[study]}, the "
                f"highest rating given, so {(highest[study] + 1) // 2} is its midpoint. Is it longer? {_STATE}"
            )
    lengths = lengths.fillna(rows.groupby("participant")["study"].first().map(highest))
    check_limit("ratings on a scale", lengths.max(), roles.table.name, "Merge some under [values.rating].")
    return lengths.astype("int64")


def refuse_stray_top(roles: Roles, role: str, steps: pd.Series) -> None:
    """A code such as 9 for a missed answer would lengthen the scale."""
    top = steps.max()
    if steps.count() >= _ENOUGH and top > 2 and not (steps == top - 1).any():
        problem = (
            f"is the highest {role}, and nobody gave {top - 1:.0f}. If it stands for a missed answer, write "
            f"{role} = {{ missed = {top:.0f} }} under [{roles.heading}] in the study description; if it is on "
            "the scale, state the number of ratings there as n_ratings."
        )
        roles.refuse(steps == top, role, problem)


def shorter_scales(rows: pd.DataFrame) -> Iterator[str]:
    """Whether some of a study's participants had a shorter scale than the rest.

    A cautious person also stops short of the end, but does not pile up answers on their last rating.
    """
    people = rows.groupby("participant").agg(low=("rating", "min"), top=("rating", "max"), n=("n", "sum"))
    short = people[(people["top"] < people["top"].max() - 1) & (people["n"] >= _ENOUGH)]
    for top, alike in short[
        (short["low"] == people["low"].min()) & (short["top"] > short["low"] + 1)
    ].groupby("top"):
        theirs = rows[rows["participant"].isin(alike.index)]
        on_top = theirs["n"].where(theirs["rating"] == top, 0)
        share = on_top.groupby(theirs["status"]).sum() / theirs["n"].groupby(theirs["status"]).sum()
        if len(alike) >= max(2, len(people) / 10) and share.max() >= 1 / (top - alike["low"].min() + 1):
            yield (
                f"{counted(len(alike), 'participant')} ({quoted_list(sorted(alike.index, key=natural), 4)}) answered "
                f"up to {top:.0f} and others up to {people['top'].max():.0f}, so they seem to have had scales of "
                "different lengths, which one cut does not fit. Add a column `study` that tells them apart, and "
                "give each study its own coding in the study description if it needs one."
            )
