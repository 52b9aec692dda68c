"""The counts of ratings beside the old/new counts, or the reason why there are none."""

from collections.abc import Sequence

import pandas as pd

from oldnew.data.counts import SCALE, Counts
from oldnew.data.labels import counted, each, natural, parse_number, quoted_list
from oldnew.data.ratings import BY_RATING, incidental_ratings, no_column
from oldnew.data.roles import Roles
from oldnew.data.scales import scale_lengths, shorter_scales
from oldnew.data.studies import Part
from oldnew.data.tally import tally
from oldnew.errors import InputError


def with_scales(
    roles: Roles, parts: Sequence[Part], rows: pd.DataFrame, notes: list[str]
) -> tuple[pd.DataFrame, str]:
    """The rows with a `response` and, if there are ratings, their `n_ratings`; or else why there are none.

    Ratings that nobody asked for never stop the reading.
    """
    if "rating" in rows and rows["rating"].notna().any():
        rows = _measured(roles, rows, notes)
        cut = (rows["rating"] > (rows[SCALE] + 1) // 2).map({True: "old", False: "new"})
        response = rows["response"].mask(rows["response"] == BY_RATING, cut.where(rows["rating"].notna()))
        return rows.assign(response=response), ""
    if not rows.index.is_unique:  # A row of the table held several counts.
        return rows, no_column(roles)
    try:
        response = rows["response"].reindex(roles.table.frame.index)
        found = pd.concat(incidental_ratings(part, response[part.roles.table.frame.index]) for part in parts)
        return _measured(roles, rows.assign(**found), []), ""
    except InputError as error:
        numeric = rows.assign(rating=each(rows["answer"], parse_number, float)).dropna(subset="rating")
        for _, theirs in numeric.groupby("study"):
            notes += shorter_scales(theirs)
        return rows, str(error)


def _measured(roles: Roles, rows: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    return rows.assign(**{SCALE: rows["participant"].map(scale_lengths(roles, rows, notes))})


def rating_counts(rows: pd.DataFrame, counts: Counts, notes: list[str]) -> Counts:
    """The ratings of those participants of `counts` who gave any."""
    answered = rows[rows["n"] > 0]
    lengths = answered.dropna(subset="rating").groupby("participant")[SCALE].first().astype("int64")
    people = counts.participants
    if unrated := sorted(set(people.index) - set(lengths.index), key=natural):
        notes.append(
            f"Models of ratings leave out {counted(len(unrated), 'participant')} with none: {quoted_list(unrated)}."
        )
    if n_unrated := answered["n"][answered["rating"].isna() & ~answered["participant"].isin(unrated)].sum():
        notes.append(f"Models of ratings leave out {counted(n_unrated, 'answer')} without a rating.")
    people = people.assign(**{SCALE: lengths.reindex(people.index, fill_value=lengths.max())})
    ratings = tally(rows, counts.design.rated(*lengths.unique().tolist()), people)
    return ratings.select(people.index.isin(lengths.index)) if unrated else ratings
