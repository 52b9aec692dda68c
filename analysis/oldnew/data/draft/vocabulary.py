"""What labs call their columns and codes."""

import json
import re
from collections.abc import Iterable

from oldnew.data.labels import bare_name, code_key, label_key

# Patterns of bare names for each role, the likeliest first.
_NAMES = {
    "participant": r"""participant
        (participant|subject|subj|sub|ppt?|vp|observer|person)(id|idx|index|no|nr|num|number|code|name)?
        participant(private|public)id (user|worker|prolific)p?id p?id sid""",
    "study": "study experiment exp",
    "group": "group",
    "status": r"""status isold oldnew oldornew truth studied (is|was)(studied|seen|target) seenbefore old
        corr(ect)?(resp(onse)?|ans(wer)?|key) (test|stim|stimulus|probe|memory|item|trial)(type|status|condition)
        stim(ulus)? type target signal""",
    "response": r"""response (say|said|resp(onse|onded)?)old resp answer choice decision judge?ment
        (?!corr).*(resp|response|answer|choice) .*keys key(press)? button(pressed)?""",
    "rating": r"rating conf(idence)? .*(rating|confidence|certainty|sure(ness)?)",
    "correct": "correct iscorrect accuracy acc .*corr(ect)? .*acc(uracy)?",
    "phase": "phase .*phase",
    "condition": "condition cond cs (trial|item)type",
    "category": "category",
    "item": "item stim(ulus)? word image picture face (item|stim(ulus)?|word|image)(id|no|name|file) filename",
    "n_old": "nold",
    "n_trials": "ntrials",
}
# Names that mark a header, as they are seldom values.
_IN_HEADERS = (
    "participant subject sub id trial status response resp rating condition item stimulus rt n_old n_trials"
)
HEADER_KEYS = frozenset(_IN_HEADERS.split())

_SIDES = {
    "status": {
        "old": {"old", "studied", "target", "seen"},
        "new": {"new", "unstudied", "lure", "foil", "distractor", "unseen"},
    },
    "response": {"old": {"old"}, "new": {"new"}},
}
# Under such a name, 1 or "yes" can only mean old.
_ASKS_IF_OLD = re.compile(r"(is|was|say|said|resp(onse|onded)?)?(old|studied|seen(before)?)|istarget")
_YES_NO = {"1": "old", "true": "old", "yes": "old", "0": "new", "false": "new", "no": "new"}


def named_like(role: str, names: Iterable[str]) -> list[str]:
    """The columns whose name suggests a role, the likeliest first."""
    bare = {name: bare_name(name) for name in names}
    return list(
        dict.fromkeys(n for likely in _NAMES[role].split() for n in bare if re.fullmatch(likely, bare[n]))
    )


def words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", label_key(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)))


def side(role: str, code: str) -> str:
    """Whether a status or a response says by itself that it is "old" or "new"; empty if it does not."""
    said = set(words(code))
    found = [label for label, known in _SIDES[role].items() if said & known]
    return found[0] if len(found) == 1 and not said & {"not", "non"} else ""


def sides(role: str, column: str, codes: Iterable[str]) -> dict[str, str]:
    """The `side` of each of a column's codes, which may follow from the column's name."""
    keys = {code: code_key(code) for code in codes}
    if _ASKS_IF_OLD.fullmatch(bare_name(column)) and set(keys.values()) <= _YES_NO.keys():
        return {code: _YES_NO[key] for code, key in keys.items()}
    return {code: side(role, code) for code in keys}


def toml(value: str | list[str]) -> str:
    return json.dumps(value, ensure_ascii=False)
