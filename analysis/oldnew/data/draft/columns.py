"""Which of a table's columns has which role, going by their names and their values."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from oldnew.data.accuracy import CORRECT
from oldnew.data.draft.vocabulary import named_like, side
from oldnew.data.labels import each, is_blank, natural, parse_number, unify_codes
from oldnew.data.table import RawTable, matches

MOST_LEVELS, MOST_ANSWERS = 8, 12


@dataclass(frozen=True, eq=False)
class Survey:
    """The columns that can be used, as tidy text that is missing where it is blank."""

    text: pd.DataFrame

    @classmethod
    def of(cls, table: RawTable) -> Self:
        columns = {}
        for name in filter(table.is_usable, table.spelling.values()):
            text = table.text([name])
            # It takes long to compare the spellings of many values, and those are no codes.
            if text.nunique() < 200:
                # "None" is often the name of a control condition.
                blank = each(text, lambda value: value.lower() != "none" and is_blank(value), bool)
                text = unify_codes(text).mask(blank)
            columns[name] = text.mask(text == "")
        return cls(pd.DataFrame(columns, table.frame.index).dropna(axis=1, how="all"))

    def codes(self, name: str) -> list[str]:
        return sorted(
            self.text[name].dropna().unique(),
            key=lambda code: (np.nan_to_num(parse_number(code)), natural(code)),
        )

    def with_codes(self, fewest: int, most: int) -> list[str]:
        return [name for name, n_codes in self.text.nunique().items() if fewest <= n_codes <= most]

    def is_numeric(self, name: str) -> bool:
        return all(not np.isnan(parse_number(code)) for code in self.text[name].dropna().unique())

    def is_scale(self, name: str) -> bool:
        """Three or more numbers that many rows share."""
        n_codes = self.text[name].nunique()
        return 2 < n_codes <= max(MOST_ANSWERS, min(101, len(self.text) / 10)) and self.is_numeric(name)

    def says_old_and_new(self, role: str, name: str) -> bool:
        codes = self.text[name].dropna().unique()
        return len(codes) <= MOST_ANSWERS and {side(role, code) for code in codes} >= {"old", "new"}

    def association(self, first: str, second: str) -> float:
        """The mean square contingency of two columns: 0 if they are unrelated, and 1 if one gives the other."""
        joint = self.text.groupby([first, second]).size().unstack(fill_value=0).to_numpy()
        if min(joint.shape) < 2:
            return 0
        return float((joint**2 / np.outer(joint.sum(axis=1), joint.sum(axis=0))).sum() - 1) / (
            min(joint.shape) - 1
        )


def guess_roles(survey: Survey, taken: Iterable[str] = ()) -> dict[str, str]:
    """A column for each role that one fits. `taken` are the columns of counts in a wide table."""
    roles: dict[str, str] = {}
    counted = set(taken)

    def free(names: Iterable[str]) -> list[str]:
        return [name for name in names if name not in counted and name not in roles.values()]

    def take(role: str, names: Iterable[str]) -> None:
        roles.update((role, name) for name in free(names)[:1] if role not in roles)

    take("participant", named_like("participant", survey.text))
    if not counted:
        for role in ("n_old", "n_trials"):
            take(role, named_like(role, survey.text))
        take("status", _truths(survey, free(survey.text)))
    if "status" in roles:  # The other rows are instructions and the like.
        survey = Survey(survey.text.dropna(subset=roles["status"]))
    if not counted and "n_old" not in roles:
        roles |= _answers(survey, free(survey.text), roles.get("status"))
        answer = next((roles[role] for role in ("response", "rating") if role in roles), None)
        if answer:
            take("status", _most_telling(survey, free(survey.with_codes(2, 2)), answer))
    for role in ("study", "group", "phase", "condition", "category"):
        take(role, named_like(role, survey.with_codes(2, 50 if role == "study" else MOST_LEVELS)))
    take("item", named_like("item", survey.with_codes(3, len(survey.text))))
    take("participant", _people(survey, free(survey.text), wide=bool(counted)))
    return roles


def _truths(survey: Survey, names: list[str]) -> list[str]:
    answers = named_like("response", names)
    worded = [name for name in names if name not in answers and survey.says_old_and_new("status", name)]
    two_valued = [name for name in survey.with_codes(2, 2) if name in names]
    # Of two such columns with no telling name, either could be the answer.
    unnamed = worded if len(worded) == 1 or answers else []
    return [*named_like("status", worded), *unnamed, *named_like("status", two_valued)]


def _answers(survey: Survey, names: list[str], truth: str | None) -> dict[str, str]:
    """The column of answers, and a scale beside it; or a scale alone; or the accuracy."""
    names = [name for name in names if survey.text[name].notna().mean() > 0.5]
    scales = [name for name in names if survey.is_scale(name)]
    coded = [name for name in survey.with_codes(2, MOST_ANSWERS) if name in names]
    worded = [name for name in coded if survey.says_old_and_new("response", name)]
    answers = [
        *named_like("response", worded),
        *(worded if truth else []),
        *named_like("response", coded + scales),
    ]
    ratings = [name for name in named_like("rating", scales) if name not in answers[:1]]
    if answers and answers[0] in scales and not ratings and survey.text[answers[0]].nunique() > 3:
        return {"rating": answers[0]}
    if answers or ratings:
        return {role: found[0] for role, found in (("response", answers), ("rating", ratings)) if found}
    known = tuple(code for codes in CORRECT.values() for code in codes)
    for name in named_like("correct", coded):
        if all(matches(code, known) for code in survey.codes(name)):
            return {"correct": name}
    telling = _most_telling(survey, coded, truth) if truth else []
    return {"rating" if name in scales else "response": name for name in telling}


def _most_telling(survey: Survey, names: list[str], of: str) -> list[str]:
    """The one column that goes most with another, if any clearly does without being a mere copy of it."""
    strength = {name: survey.association(name, of) for name in names if not named_like("correct", [name])}
    return sorted((name for name in strength if 0.03 < strength[name] < 0.999), key=strength.__getitem__)[-1:]


def _people(survey: Survey, names: list[str], *, wide: bool) -> list[str]:
    """The columns in which each value has one run of rows, those with the most values first."""
    runs = {}
    for name in names:
        values = survey.text[name]
        n_runs = (values != values.shift()).sum()
        if values.notna().all() and 2 < n_runs == values.nunique() <= len(values) / (1 if wide else 4):
            runs[name] = n_runs
    return sorted(runs, key=lambda name: -runs[name])
