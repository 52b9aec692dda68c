"""Old/new answers from a column that says whether each was right."""

import re

import pandas as pd

from oldnew.data.labels import bare_name, each, is_blank, parse_number, quoted_list
from oldnew.data.roles import Roles
from oldnew.errors import InputError

CORRECT = {
    "yes": ("1", "true", "yes", "correct"),
    "no": ("0", "false", "no", "incorrect", "wrong"),
    "missed": ("missed", "missing"),
}
NAMES = ("correct", "iscorrect", "accuracy", "acc")
_TIME = "rt|rtms|responsetime|reactiontime|latency"
_ANSWER = "response|resp|answer|key|keys|keypress"


def accuracy_columns(roles: Roles) -> list[str]:
    if roles.columns["correct"] is not None:
        return list(roles.source("correct"))
    return [name for known in NAMES for name in roles.table.spelling.values() if bare_name(name) == known][:1]


def scores(roles: Roles) -> pd.Series:
    """Each row's "yes", "no" or "missed"; None where it has another code."""
    return roles.table.translate(accuracy_columns(roles), roles.values["correct"] or CORRECT)


def from_accuracy(roles: Roles, status: pd.Series, notes: list[str]) -> pd.Series:
    """Each row's response; missing where it was missed."""
    columns = accuracy_columns(roles)
    correct = roles.named("correct", columns).choices("correct", CORRECT)
    missed = correct == "missed"
    signs = _signs_of_no_answer(roles, correct == "yes")
    for sign in signs:
        missed |= sign
    if not signs and not missed.any():
        notes.append(
            f"The answers are worked out from column {quoted_list(columns)}. No column of answers or response times "
            "shows which trials were missed, so any that were scored as wrong count as errors."
        )
    said_old = ((status == "old") == (correct == "yes"))[~missed]
    if said_old.nunique() == 1:
        raise InputError(
            f"{roles.table.name}, column {quoted_list(columns)}: read as accuracy, it has everyone give the same "
            "answer to every item, so it probably holds the right answer. Name the column of answers as `response` "
            "under [columns] in the study description."
        )
    return said_old.map({True: "old", False: "new"}).astype(object).reindex(status.index)


def _signs_of_no_answer(roles: Roles, right: pd.Series) -> list[pd.Series]:
    """For each column of answers or response times, where it is empty."""
    table, stated = roles.table, roles.columns["response_time"]
    answers = (each(table.text([name]), is_blank, bool) for name in roles.source("response"))
    signs = [empty for empty in answers if not empty.all()]
    if stated is not None:
        return signs + [each(table.text([name]), _no_time, bool) for name in roles.source("response_time")]
    for name in table.spelling.values():
        last_word = re.split(r"[\W_]", name.lower())[-1]
        for pattern, is_empty in ((_TIME, _no_time), (_ANSWER, is_blank)):
            plain = re.fullmatch(pattern, bare_name(name))
            if plain or re.fullmatch(pattern, last_word):
                empty = each(table.text([name]), is_empty, bool)
                # A name like welcome.rt may be another screen's. A right answer has been given.
                if not empty.all() and (plain or not (empty & right).any()):
                    signs.append(empty)
    return signs


def _no_time(text: str) -> bool:
    return is_blank(text) or parse_number(text) <= 0
