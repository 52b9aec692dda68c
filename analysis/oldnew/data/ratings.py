"""A lab's confidence scale as ratings from 1 (surest new) upward."""

import numpy as np
import pandas as pd

from oldnew.data.labels import each, is_blank, label_key, parse_number, quoted_list
from oldnew.data.limits import LIMITS
from oldnew.data.roles import Roles
from oldnew.data.scales import refuse_stray_top
from oldnew.data.studies import Part
from oldnew.errors import InputError

# The response of a row that has only a rating, until the length of the scale is known.
BY_RATING = "by rating"
_MEANING = {"rating": "from surest new to surest old", "confidence": "from least to most sure"}


def declared_ratings(part: Part, response: pd.Series | None) -> pd.DataFrame | None:
    """`rating` and, where it is stated, `n_ratings`: if ratings are the only answers, or the description names them."""
    roles = part.roles
    if _is_declared(roles, "confidence"):
        return _from_confidence(part, response)
    if response is not None and not _is_declared(roles, "rating"):
        return None
    rating, listed = _steps(roles, "rating")
    if response is not None:
        _refuse_unrelated(roles, rating, response)
    return _with_length(part, rating, listed)


def incidental_ratings(part: Part, response: pd.Series) -> pd.DataFrame:
    """From a column `rating` beside the response. It may rate anything, so it must agree with the response."""
    roles = part.roles
    if not roles.source("rating"):
        raise InputError(no_column(roles))
    answered = response.notna()
    _steps(roles.among(answered), "rating")
    rating = each(roles.table.text(roles.source("rating")), parse_number, float)
    if rating.isna().all():
        raise InputError(
            f"{roles.table.name}, column {quoted_list(roles.source('rating'))}: there is no rating in it."
        )
    for _, ratings in rating.dropna().groupby(roles.labels("study")):
        if not agrees(ratings, response[ratings.index]):
            raise InputError(_disagreement(roles))
    # Where the answer was missed, a number off the scale is the code for that.
    return _with_length(part, rating.where(rating.isin(range(1, int(rating[answered].max()) + 1))), None)


def agrees(rating: pd.Series, response: pd.Series) -> bool:
    """Whether the response is a cut of the rating. A midpoint may have either."""
    old, new = rating[response == "old"], rating[response == "new"]
    return bool(old.min() >= new.max() and old.max() > new.min())


def no_column(roles: Roles) -> str:
    return (
        f"{roles.table.name} has no ratings. They need a column `rating`, from 1 (surest new) to surest old; or, "
        "in a study description, `rating` or `confidence` under [columns], or `n` in [[cells]]."
    )


def _refuse_unrelated(roles: Roles, rating: pd.Series, response: pd.Series) -> None:
    """An answer and a rating that were asked for apart may disagree at times, but not as a rule."""
    for _, theirs in rating.groupby(roles.labels("study")):
        said = theirs.groupby([theirs, response[theirs.index]]).size().unstack(fill_value=0)
        if said.shape[1] == 2:
            # For each cut, the "old" answers under it and the "new" ones over it.
            astray = said["old"].cumsum() + said["new"].sum() - said["new"].cumsum()
            if astray.min() > said.sum().min() / 2:
                raise InputError(_disagreement(roles))


def _disagreement(roles: Roles) -> str:
    return (
        f"{roles.table.name}, column {quoted_list(roles.source('rating'))}: it does not run from surest new to "
        'surest old, as some "new" answers have a higher rating than some "old" ones. In the study description, '
        "name it as `confidence` under [columns] if it says how sure each answer was, or list its codes in that "
        f"order as `rating` under [{roles.heading}]."
    )


def _is_declared(roles: Roles, role: str) -> bool:
    return bool(roles.values[role] or (roles.columns[role] and roles.source(role)))


def _steps(roles: Roles, role: str) -> tuple[pd.Series, int | None]:
    """Each row's place on a scale, NaN where it was missed, and the scale's length if its codes are listed."""
    codes = roles.values[role]
    if length := len(codes.keys() - {"missed"}):
        return each(roles.choices(role, {"missed": (), **codes}), parse_number, float), length
    columns = roles.required(role)
    text = roles.table.text(columns)
    missed = each(text, lambda value: is_blank(value) or label_key(value) in ("missed", "missing"), bool)
    missed |= roles.table.translate(columns, codes).notna()
    steps, longest = each(text, parse_number, float).mask(missed), LIMITS["ratings on a scale"]
    roles.refuse(
        ~missed & ~steps.isin(range(1, longest + 1)),
        role,
        f"is not a whole number from 1 to {longest}. Correct it; or, under [{roles.heading}] in the study "
        f"description, list the codes {_MEANING[role]}, as in {role} = [0, 1, 2, 3], or name the code of a "
        f"missed answer, as in {role} = {{ missed = -1 }}.",
    )
    return steps, None


def _stated_length(part: Part, listed: int | None) -> pd.Series:
    roles = part.roles
    if not listed and not part.n_ratings and roles.source("n_ratings"):
        return roles.table.counts(roles.source("n_ratings")[0])
    return pd.Series(listed or part.n_ratings or np.nan, roles.table.frame.index, dtype=float)


def _with_length(part: Part, rating: pd.Series, listed: int | None) -> pd.DataFrame:
    length = _stated_length(part, listed)
    if (over := rating > length).any():
        problem = f"is off the scale of {length[over].iloc[0]:.0f} ratings. Correct it, or `n_ratings`."
        part.roles.refuse(over, "rating", problem)
    return pd.DataFrame({"rating": rating, "n_ratings": length})


def _from_confidence(part: Part, response: pd.Series | None) -> pd.DataFrame:
    roles = part.roles
    if response is None:
        raise InputError("A confidence needs the answer beside it. Name that as `response` under [columns].")
    sure, listed = _steps(roles, "confidence")
    length = _stated_length(part, listed and 2 * listed)
    if (length % 2 == 1).any():
        raise InputError(
            "With a separate confidence, `n_ratings` is twice its number of steps, so it is even."
        )
    study = roles.labels("study")
    for _, used in sure[length.isna()].groupby(study):
        refuse_stray_top(roles, "confidence", used)
    steps = (length / 2).fillna(sure.groupby(study).transform("max"))
    roles.refuse(
        sure > steps, "confidence", "is more than half of `n_ratings`. Correct the one or the other."
    )
    rating = (steps + sure).where(response == "old", steps + 1 - sure).where(response.notna())
    return pd.DataFrame({"rating": rating, "n_ratings": 2 * steps})
