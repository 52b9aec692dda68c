"""Which of a folder's files hold the memory test, as a pattern for `files`."""

import re
from collections import defaultdict
from pathlib import Path

from oldnew.data.description import Files
from oldnew.data.draft.cells import wide_counts
from oldnew.data.draft.columns import Survey, guess_roles
from oldnew.data.draft.vocabulary import HEADER_KEYS, named_like, sides
from oldnew.data.folders import candidate_files, read_files
from oldnew.data.sheets import read_sheet
from oldnew.errors import InputError

_MARKS = re.compile(r"([-_./ ])")


def files_of_test(folder: Path) -> tuple[str, list[Path]]:
    """The pattern, and one file of each other layout that could be a memory test too."""
    by_layout, failure = defaultdict(list), None
    for path in candidate_files(folder):
        try:
            by_layout[path.suffix.lower(), read_sheet(path, HEADER_KEYS).header].append(path)
        except InputError as error:  # A folder may hold other things than data.
            failure = error
    if failure and not by_layout:
        raise failure
    likeness = {layout: _likeness(paths[0]) for layout, paths in by_layout.items()}
    best = max(
        by_layout, key=lambda layout: (likeness[layout][0], len(by_layout[layout]), layout[0] == ".csv")
    )
    score, needed = likeness[best]
    rivals = [layout for layout in by_layout if layout != best and likeness[layout][0] == score]
    # People's files may differ in a column or two. Single files that differ are different experiments.
    alike = [layout for layout in rivals if needed and layout[0] == best[0] and needed <= set(layout[1])]
    alike = alike if len(by_layout[best]) > 1 else []
    paths = [path for layout in (best, *alike) for path in by_layout[layout]]
    pattern = _pattern(folder, paths, name_participant=not named_like("participant", best[1]))
    return pattern, [by_layout[layout][0] for layout in rivals]


def _likeness(path: Path) -> tuple[int, set[str]]:
    """How much a file looks like a memory test, and the columns that make it so."""
    survey = Survey.of(read_files(path, Files(), HEADER_KEYS))
    if wide := wide_counts(survey):
        return 3, set(wide.columns)
    roles = guess_roles(survey)
    answers = {roles[role] for role in roles.keys() & {"response", "rating", "correct", "n_old"}}
    if not (truth := roles.get("status")):
        return bool(answers), answers
    return bool(answers) + 1 + any(sides("status", truth, survey.codes(truth)).values()), {truth, *answers}


def _pattern(folder: Path, paths: list[Path], *, name_participant: bool) -> str:
    """What the paths have in common, with wildcards where they differ."""
    split = [_MARKS.split(path.relative_to(folder).as_posix()) for path in paths]
    shortest = min(map(len, split))
    places = list(zip(*split, strict=False))
    parts = [place[0] if len(set(place)) == 1 else "*" for place in places]
    if any(len(words) > shortest for words in split):
        if len({words.count("/") for words in split}) > 1 or any(
            "/" in words[shortest - 2 :] for words in split
        ):
            return f"**/{'{participant}' if name_participant else '*'}{paths[0].suffix}"
        end = next((i for i in range(1, shortest - 2, 2) if parts[i] == "*"), shortest - 2)
        parts = [*parts[:end], "*" if parts[end - 1] != "*" else "", paths[0].suffix]
    varying = [i for i, part in enumerate(parts) if part == "*" and i < len(places)]
    for i in varying:
        # The word before a number may say what it counts: Exp_2, vp_07.
        label = (parts[i - 2] if i > 1 and parts[i - 1] != "/" else "") or places[i][0].rstrip("0123456789")
        for role in ("study", "participant")[: 1 + name_participant]:
            if named_like(role, [label]) and f"{{{role}}}" not in parts:
                parts[i] = f"{{{role}}}"
    if (
        name_participant
        and "{participant}" not in parts
        and (free := [i for i in varying if parts[i] == "*"])
    ):
        parts[free[0]] = "{participant}"
    return re.sub(r"\*([-_ ]\*)+", "*", "".join(parts))
