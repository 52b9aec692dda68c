"""A first study description, from the names and values in a lab's files."""

import re
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from oldnew.data.description import FORMAT, Files
from oldnew.data.draft.cells import Wide, wide_counts
from oldnew.data.draft.columns import MOST_ANSWERS, MOST_LEVELS, Survey, guess_roles
from oldnew.data.draft.files import files_of_test
from oldnew.data.draft.vocabulary import HEADER_KEYS, named_like, sides, toml
from oldnew.data.folders import read_files
from oldnew.data.labels import column_key, parse_number
from oldnew.data.levels import what_order
from oldnew.data.predictors import BUILT_IN, RESERVED
from oldnew.data.sheets import SUFFIXES
from oldnew.data.table import FILE, RawTable

_OPTIONAL = ("study", *BUILT_IN, "category", "item", "response", "rating")
_CELLS = """
# If the columns count a multinomial tree's categories, give --model FILE.eqn; no status or response is needed.
# If a row holds counts for several kinds of item, give each kind a [[cells]] in place of status and response.
# [[cells]]
# status = "old"
# n_old = "hits"   # a column
# n_trials = 40    # a column or a number"""


def draft(data: Path) -> str:
    """The text of a description. Whatever could reverse a result is left for its owner to fill in."""
    pattern, rivals = files_of_test(data) if data.is_dir() else (None, [])
    table = read_files(data, Files(files=pattern), HEADER_KEYS)
    survey = Survey.of(table)
    wide = wide_counts(survey)
    roles = guess_roles(survey, wide.columns if wide else ())
    if "status" in roles:
        survey = Survey(survey.text.dropna(subset=roles["status"]).dropna(axis=1, how="all"))
    unused = [name for name in survey.text if name not in (*roles.values(), *(wide.columns if wide else ()))]

    lines = [
        "# Drafted by `oldnew init`. Check each line, and fill in what is left open.",
        f"format = {FORMAT}",
    ]
    if not pattern and data.suffix.lower() not in SUFFIXES:
        pattern = data.name  # Or the description would be taken for that of any table beside it.
    if pattern:
        lines.append(f"files = {toml(pattern)}")
        lines += _other_layouts(data, table, rivals)
        lines += _files_per_participant(table, survey, roles)
    old_items = _old_items(survey, roles)
    lines += _orders(old_items, roles, wide)
    if wide or "status" in roles:
        lines += _factors(old_items, unused)
    lines += ["", "[columns]", *_columns(table, survey, roles, unused, wide=bool(wide))]
    lines += _values(survey, roles)
    if wide:
        lines += wide.lines
    elif "status" not in roles:
        lines.append(_CELLS)
    return "\n".join(lines) + "\n"


def _other_layouts(folder: Path, table: RawTable, rivals: list[Path]) -> Iterator[str]:
    for path in rivals[:4]:
        name = toml(path.relative_to(folder).as_posix())
        if path in table.paths:
            yield f"# Files like {name} have other columns. If their codes differ too, use [study.NAME]."
        else:
            yield f"# Not read, but perhaps a memory test too: {name}"


def _files_per_participant(table: RawTable, survey: Survey, roles: dict[str, str]) -> Iterator[str]:
    if "participant" in roles:
        who = [survey.text[roles[role]] for role in ("participant", "study") if role in roles]
        n_files = table.frame[FILE].groupby(who).nunique()
        if (usual := n_files.mode().iloc[0]) > 1:
            yield f"# files_per_participant = {usual}  # Needed, if they are parts of one person's test."
        elif n_files.max() > 1:
            yield f"# Needed: {toml(str(n_files.idxmax()))} has several files. Remove a copy, or add to `participant`."


def _old_items(survey: Survey, roles: dict[str, str]) -> Survey:
    if not (truth := roles.get("status")):
        return survey
    return Survey(survey.text[survey.text[truth].map(sides("status", truth, survey.codes(truth))) != "new"])


def _orders(old_items: Survey, roles: dict[str, str], wide: Wide | None) -> Iterator[str]:
    for role, key in BUILT_IN.items():
        labels = old_items.codes(roles[role]) if role in roles else []
        if role == "condition" and wide and wide.conditions:
            labels = wide.conditions
        if len(labels) > 1:
            yield f"# {key} = {toml(labels)}  # Needed: {what_order(role)}."


def _factors(old_items: Survey, unused: list[str]) -> Iterator[str]:
    filled = [name for name in old_items.with_codes(2, MOST_LEVELS) if old_items.text[name].notna().all()]
    names = [name for name in unused if name in filled and column_key(name) not in RESERVED]
    names = [name for name in names if not named_like("correct", [name])]
    if names:
        yield "\n[factors]\n# Any of these that the design varied, with the reference first."
    for name in names[:20]:
        key = name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else toml(name)
        yield f"# {key} = {toml(old_items.codes(name))}"


def _columns(
    table: RawTable, survey: Survey, roles: dict[str, str], unused: list[str], *, wide: bool
) -> Iterator[str]:
    needed = ["participant"] if wide else ["participant", "status"]
    if not wide and not roles.keys() & {"rating", "correct", "n_old"}:
        needed.append("response")
    for role in dict.fromkeys([*needed, "status", "response", *roles, *_OPTIONAL]):
        if role == "rating" and "rating" in roles and "response" in roles:
            yield f"# confidence = {toml(roles[role])}  # For models of ratings, if it says how sure the answer was;"
            yield f"# rating = {toml(roles[role])}  # or this, if it runs from new to old."
        elif role in roles:
            yield f"{role} = {toml(roles[role])}"
        elif role in needed:
            yield f'# {role} = "…"  # Needed.'
        elif table.has(role) and (role == "status" or table.spelling[role] in roles.values()):
            yield f'{role} = ""  # The column of this name has another role.'
    for name in unused[:60]:
        codes = survey.text[name].dropna().unique()
        shown = [code[:40] for code in (survey.codes(name) if len(codes) <= MOST_ANSWERS else codes)[:4]]
        yield f"# Not used: {toml(name)}, with {toml(shown)[1:-1]}{', …' * (len(codes) > 4)}"


def _values(survey: Survey, roles: dict[str, str]) -> Iterator[str]:
    if "rating" in roles:
        yield from _scale(survey, roles["rating"], alone="response" not in roles)
    for role in ("status", "response"):
        if role in roles:
            yield from _old_and_new(role, sides(role, roles[role], survey.codes(roles[role])))


def _scale(survey: Survey, name: str, *, alone: bool) -> Iterator[str]:
    codes = survey.codes(name)
    listed = ", ".join(code.replace(",", ".") for code in codes)
    if not alone:
        yield f"\n# [values]\n# confidence = [{listed}]  # From least to most sure;"
        yield f"# rating = [{listed}]  # or from surest new to surest old."
    elif len(codes) > 20:
        yield f"\n[values]\n# It runs from {codes[0]} to {codes[-1]}. A step can be {{ min = 0, below = 25 }}."
        yield "rating = []  # Needed: the steps of the scale, from surest new to surest old."
    elif (
        column_key(name) != "rating"
        or not pd.Series(map(parse_number, codes)).isin(range(1, len(codes) + 1)).all()
    ):
        yield f"\n[values]\nrating = []  # Needed: {listed}, in order from surest new to surest old."
        yield "# With a code for a missed answer: rating = { 1 = …, 2 = …, missed = … }"


def _old_and_new(role: str, side: dict[str, str]) -> Iterator[str]:
    """Only a code that itself says old or new is filled in."""
    yield f"\n[values.{role}]"
    for label in ("old", "new"):
        yield f"{label} = {toml([code for code in side if side[code] == label])}"
    if rest := [code for code in side if not side[code]]:
        yield f"# Still to place: {toml(rest[:24])[1:-1]}"
        if role == "response":
            yield "# A confidence cut can be written old = { min = 4 }, new = { max = 3 }. Blanks are missed."
            yield "# missed = []"
    if role == "response" and len(side) > 2:
        yield "# If the answers form a scale, name the column as `rating` too, and list them from surest new:"
        yield '# [values.rating]\n# 1 = "…"'
