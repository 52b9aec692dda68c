"""The [[cells]] of a table whose column names say what they count."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from oldnew.data.draft.columns import Survey
from oldnew.data.draft.vocabulary import side, toml, words
from oldnew.data.labels import natural, parse_number
from oldnew.data.wide import OUTCOMES

_SURENESS = {
    "guess": 1,
    "maybe": 1,
    "low": 1,
    "probably": 2,
    "medium": 2,
    "sure": 3,
    "definitely": 3,
    "high": 3,
}
_PAIRS = {"old": ("hits", "misses"), "new": ("false alarms", "correct rejections")}


class Wide(NamedTuple):
    """The `columns` of counts, the `lines` that describe them, and the `conditions` that their names hold."""

    columns: list[str]
    lines: list[str]
    conditions: list[str]


def wide_counts(survey: Survey) -> Wide | None:
    counts = [name for name in survey.text if _holds_counts(survey, name)]
    return _outcomes(counts) or _ratings(counts)


def _holds_counts(survey: Survey, name: str) -> bool:
    if not survey.is_numeric(name):
        return False
    numbers = [parse_number(code) for code in survey.text[name].dropna().unique()]
    return all(value >= 0 and value.is_integer() for value in numbers)


def _outcomes(names: list[str]) -> Wide | None:
    """Names like hits_deep and false_alarms."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for name in names:
        spaced = " ".join(words(name))
        for outcome, pattern in OUTCOMES.items():
            spelt = pattern.replace("false", "false ?").replace("correct", "correct ?")
            if match := re.search(rf"\b((n|num) ?)?({spelt})\b", spaced):
                found[outcome][" ".join(spaced.replace(match[0], "", 1).split())] = name
                break
    if not found["hits"] or not found["false alarms"]:
        return None
    counted = [name for columns in found.values() for name in columns.values()]
    if [list(found[outcome]) for outcome in OUTCOMES] == [[""]] * 4:
        return Wide(counted, ["", f"# The counts need no describing: {toml(counted)[1:-1]}"], [])
    lines = []
    for status, (said_old, said_new) in _PAIRS.items():
        for label, name in found[said_old].items():
            lines += ["", "[[cells]]", f'status = "{status}"']
            lines += [f"condition = {toml(label)}"] * (len(found[said_old]) > 1)
            lines.append(f"n_old = {toml(name)}")
            if other := found[said_new].get(label):
                lines.append(f"n_trials = {toml([name, other])}  # They are added up.")
            else:
                lines.append(
                    f"n_trials = []  # Needed: the number of {status} items, or the column that has it."
                )
    conditions = list(found["hits"]) if len(found["hits"]) > 1 else []
    return Wide(counted, lines, conditions)


def _ratings(names: list[str]) -> Wide | None:
    """Names like OLD_3new: the truth, and then the rating."""
    found: dict[str, dict[tuple[str, ...], str]] = {"old": {}, "new": {}}
    for name in names:
        first, *rest = words(name) or [""]
        if rest and (status := side("status", first)):
            found[status][tuple(rest)] = name
    if len(found["old"]) < 3 or found["old"].keys() != found["new"].keys():
        return None
    places = {rating: _place(rating) for rating in found["old"]}
    known = 0 not in places.values() and len(set(places.values())) == len(places)
    order = sorted(places, key=lambda rating: (places[rating] * known, natural(" ".join(rating))))
    lines = [
        line for status in found for line in _rating_cell(status, [found[status][r] for r in order], known)
    ]
    return Wide([name for columns in found.values() for name in columns.values()], lines, [])


def _place(rating: tuple[str, ...]) -> int:
    """Below zero for "new" and above for "old", further out for a surer answer; zero if the words do not say."""
    sign = {"old": 1, "new": -1}.get(side("response", " ".join(rating)), 0)
    sureness = [int(word) if word.isdecimal() else _SURENESS.get(word, 0) for word in rating]
    return sign * max(sureness)


def _rating_cell(status: str, columns: list[str], known: bool) -> Iterator[str]:
    yield from ("", "[[cells]]", f'status = "{status}"')
    if known:
        yield f"n = {toml(columns)}  # From surest new to surest old."
    else:
        yield f"n = []  # Needed: {toml(columns)[1:-1]}, in order from surest new to surest old."
