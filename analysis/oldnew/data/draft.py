"""A first study description, from the names and values in a lab's files."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from oldnew.data.description import FORMAT, Files
from oldnew.data.folders import find_files, read_files
from oldnew.data.labels import column_key, is_blank, label_key, natural
from oldnew.data.levels import what_order
from oldnew.data.predictors import BUILT_IN
from oldnew.data.sheets import read_sheet
from oldnew.data.table import FILE, Table
from oldnew.errors import InputError

# Column keys that labs use for each role, the likeliest first.
_NAMES = {
    "participant": r"participant (sub|subj|subject|participant|user|worker|pp|vp)_?(id|no|nr|number)? p?id",
    "study": r"study experiment exp",
    "group": r"group",
    "status": r"status is_?old old_?new (test|stim|probe|memory)_(type|condition) truth studied",
    "response": r"response say_?old said_?old resp answer .*_resp(onse)? .*resp\.keys confidence certainty",
    "phase": r"phase .*_phase",
    "condition": r"condition cond cs (trial|item)_type",
    "category": r"category",
    "item": r"item stim(ulus)? word image picture filename",
    "n_old": r"n_old",
    "n_trials": r"n_trials",
}
_WANTED = {name for names in _NAMES.values() for name in names.split() if name.isidentifier()}
_CELLS = """
# If a row holds counts for several kinds of item, give each kind a [[cells]] in place of status and response.
# [[cells]]
# status = "old"
# n_old = "hits"   # a column
# n_trials = 40    # a column or a number"""


def draft(data: Path) -> str:
    """The text of a description. Whatever could reverse a result is left for its owner to fill in."""
    paths = _test_files(data)
    has_participant = "participant" in _guess(read_sheet(paths[0], _WANTED).header)
    pattern = _pattern(data, paths, name_participant=not has_participant) if data.is_dir() else None
    table = read_files(data, Files(files=pattern), _WANTED)
    columns = _guess(list(table.spelling.values()))
    lines = [
        "# Drafted by `oldnew init`. Check each line, and fill in what is left open.",
        f"format = {FORMAT}",
    ]
    if pattern:
        lines.append(f"files = {_toml(pattern)}")
        lines += _files_per_participant(table, columns)
    old_items = _old_items(table, columns)
    for role in BUILT_IN:
        if role in columns and len(labels := _values(old_items, columns[role])) > 1:
            lines.append(f"# {role}s = {_toml(labels)}  # Needed: {what_order(role)}.")
    lines += ["", "[columns]", *_columns(table, columns)]
    for role in ("status", "response"):
        if role in columns:
            lines += _old_and_new(role, _values(table, columns[role]))
    if "status" not in columns:
        lines.append(_CELLS)
    return "\n".join(lines) + "\n"


def _guess(header: Sequence[str]) -> dict[str, str]:
    columns: dict[str, str] = {}
    for role, names in _NAMES.items():
        found = [
            name for likely in names.split() for name in header if re.fullmatch(likely, column_key(name))
        ]
        if unused := [name for name in found if name not in columns.values()]:
            columns[role] = unused[0]
    return columns


def _test_files(data: Path) -> list[Path]:
    """Of the files with one header, those that look most like a memory test."""
    by_header, failure = defaultdict(list), None
    for path in find_files(data, None):
        try:
            by_header[read_sheet(path, _WANTED).header].append(path)
        except InputError as error:  # A folder may hold other things than data.
            failure = error
    if failure and not by_header:
        raise failure

    def likeness(header: tuple[str, ...]) -> tuple[int, int, int]:
        roles = _guess(header).keys()
        return len(roles & {"status", "response", "n_old"}), len(roles), len(by_header[header])

    return by_header[max(by_header, key=likeness)]


def _pattern(folder: Path, paths: list[Path], *, name_participant: bool) -> str:
    """What the paths have in common, with wildcards where they differ."""
    words = [re.split(r"([-_./ ])", path.relative_to(folder).as_posix()) for path in paths]
    if len({len(parts) for parts in words}) > 1:
        return f"**/{'{participant}' if name_participant else '*'}{paths[0].suffix}"
    columns = list(zip(*words, strict=True))
    parts = [column[0] if len(set(column)) == 1 else "*" for column in columns]
    if name_participant and "*" in parts:
        parts[parts.index("*")] = "{participant}"
    return re.sub(r"\*([-_ ]\*)+", "*", "".join(parts))


def _old_items(table: Table, columns: dict[str, str]) -> Table:
    if "status" not in columns:
        return table
    return table.select(table.translate([columns["status"]], {"new": ("new*",)}).isna())


def _files_per_participant(table: Table, columns: dict[str, str]) -> Iterator[str]:
    if "participant" in columns and "study" not in columns:
        usual = table.frame[FILE].groupby(table.text([columns["participant"]])).nunique().mode().iloc[0]
        if usual > 1:
            yield f"# files_per_participant = {usual}  # Only if they are parts of one person's test."


def _columns(table: Table, columns: dict[str, str]) -> Iterator[str]:
    needed = ["participant", "status"] + ([] if "n_old" in columns else ["response"])
    for role in _NAMES:
        if role in columns:
            yield f"{role} = {_toml(columns[role])}"
        elif role in needed or role in ("phase", "condition"):
            yield f'# {role} = "…"  # {"Needed." if role in needed else "If you have one."}'
    for key, name in list(table.spelling.items())[:60]:
        if name not in columns.values() and key not in table.doubled and table.frame[key].notna().all():
            values = _values(table, name)
            yield f"# Not used: {_toml(name)}, with {_toml(values[:4])[1:-1]}{', …' * (len(values) > 4)}"


def _old_and_new(role: str, values: list[str]) -> Iterator[str]:
    """Only a code that itself says old or new is filled in."""
    words = {value: set(re.findall("[a-z]+", label_key(value))) & {"old", "new", "not"} for value in values}
    yield f"\n[values.{role}]"
    for label in ("old", "new"):
        yield f"{label} = {_toml([value for value in values if words[value] == {label}])}"
    if rest := [value for value in values if words[value] not in ({"old"}, {"new"}) and not is_blank(value)]:
        yield f"# Still to place: {_toml(rest)[1:-1]}"
        if role == "response":
            yield "# A confidence cut can be written old = { min = 4 }, new = { max = 3 }. Blanks are missed."
            yield "# missed = []"


def _values(table: Table, column: str) -> list[str]:
    values = {label_key(value): value for value in table.text([column]).unique()}.values()
    return sorted(filter(None, values), key=natural)[:24]


def _toml(value: str | list[str]) -> str:
    return json.dumps(value, ensure_ascii=False)
