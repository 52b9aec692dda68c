"""The truth and the answer on each row of a table that has one answer a row."""

from collections.abc import Sequence

import pandas as pd

from oldnew.data.accuracy import accuracy_columns, from_accuracy, scores
from oldnew.data.design import Tree
from oldnew.data.labels import answer_key, each, is_blank, parse_number, quoted_list
from oldnew.data.ratings import agrees
from oldnew.data.roles import Roles

STATUS = {"old": ("old",), "new": ("new",)}
RESPONSE = {**STATUS, "missed": ("missed", "missing")}


def answer_role(roles: Roles) -> str:
    """The role that says what was answered: response, rating, correct, or n_old for counts."""
    named = [role for role in ("correct", "response", "rating") if roles.columns[role] and roles.source(role)]
    if "correct" in named and not roles.values["response"]:
        return "correct"
    if "response" in named:
        return "response"
    if roles.source("response") and (named or not roles.source("n_old")):
        return "correct" if accuracy_columns(roles) and _holds_keys(roles) else "response"
    if named or roles.source("n_old"):
        return named[0] if named else "n_old"
    if roles.source("rating") or roles.values["rating"]:
        return "correct" if accuracy_columns(roles) and _rates_something_else(roles) else "rating"
    return "n_old" if roles.source("n_trials") else "correct" if accuracy_columns(roles) else "response"


def _holds_keys(roles: Roles) -> bool:
    """Whether the response is something like a key press, with no word on what it meant."""
    return (
        not roles.values["response"] and roles.table.translate(roles.source("response"), STATUS).isna().all()
    )


def _rates_something_else(roles: Roles) -> bool:
    """Whether a rating disagrees with the answers that follow from the accuracy, as a mere confidence would."""
    if roles.values["rating"]:
        return False
    status = roles.table.translate(roles.required("status"), roles.values["status"] or STATUS)
    correct = scores(roles)
    response = ((status == "old") == (correct == "yes")).map({True: "old", False: "new"})
    rating = each(roles.table.text(roles.source("rating")), parse_number, float)
    scored = response.where(status.notna() & correct.isin(["yes", "no"]))
    return not all(
        agrees(theirs, scored[theirs.index]) for _, theirs in rating.groupby(roles.labels("study"))
    )


def statuses(roles: Roles) -> pd.Series:
    return roles.choices("status", STATUS)


def old_or_new(roles: Roles, role: str, notes: list[str]) -> pd.DataFrame:
    """Each row's `status`, and its `response` unless ratings are the only answers."""
    rows = statuses(roles).to_frame("status")
    if role == "rating":
        return rows
    if role == "correct":
        return rows.assign(response=from_accuracy(roles, rows["status"], notes))
    response = roles.choices("response", RESPONSE)
    return rows.assign(response=response.mask(response == "missed"))


def categories(roles: Roles, trees: Sequence[Tree]) -> pd.DataFrame:
    """Each row's tree as its `status`, and its category as its `response`. A missed answer may have no tree."""
    names = {answer_key(tree.status): tree.status for tree in trees}
    named = each(roles.labels("status", needed=False), lambda label: names.get(answer_key(label), ""))
    known = [answer for tree in trees for answer in tree.answers]
    keys = list(map(answer_key, known))
    said = _categories_said(roles, keys)
    roles.refuse(
        ~said.isin(["", *keys]),
        "response",
        f"is none of the model's categories, which are {quoted_list(dict.fromkeys(known), 20)}. Correct it, or say "
        f"under [{roles.heading}.response] in the study description which it means.",
    )
    if recurring := [name for name, key in zip(known, keys, strict=True) if keys.count(key) > 1]:
        roles.table.refuse(
            (named == "") & (said != ""),
            roles.required("status"),
            f'is none of the trees ({quoted_list(names.values())}). Several have a category "{recurring[0]}", so '
            f"each row must name its tree. Say under [{roles.heading}.status] in the study description which it is.",
        )
    else:
        tree_of = {answer_key(answer): tree.status for tree in trees for answer in tree.answers}
        named = named.where(named != "", each(said, lambda key: tree_of.get(key, "")))
    spelling = {f"{tree.status}\n{answer_key(answer)}": answer for tree in trees for answer in tree.answers}
    response = each(named + "\n" + said, spelling.get)
    problem = "is no category of the tree that this row's status names. Correct the one or the other."
    roles.refuse(response.isna() & (said != ""), "response", problem)
    return pd.DataFrame({"status": named, "response": response})


def _categories_said(roles: Roles, keys: Sequence[str]) -> pd.Series:
    """The key of each row's answer; empty where it was missed."""
    columns = roles.required("response")
    labels = roles.table.translate(columns, roles.values["response"])
    blank = pd.concat([each(roles.table.text([name]), is_blank, bool) for name in columns], axis=1).any(
        axis=1
    )
    said = each(labels.where(labels.notna(), roles.table.text(columns)), answer_key)
    return said.mask(~said.isin(keys) & (labels.isna() & blank | said.isin(RESPONSE["missed"])), "")
