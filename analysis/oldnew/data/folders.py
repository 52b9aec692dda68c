"""Finding a lab's files and their description, and reading the files into one table."""

import glob
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Set
from pathlib import Path

import numpy as np
import pandas as pd

from oldnew.data.description import Description, Files, read_toml
from oldnew.data.labels import column_key, counted, natural, quoted_list
from oldnew.data.limits import check_limit
from oldnew.data.sheets import OTHER_SUFFIXES, SUFFIXES, UNREADABLE, Sheet, read_sheet
from oldnew.data.table import FILE, LINE, RawTable, doubled_keys
from oldnew.errors import InputError
from oldnew.output import written_files

SIMULATED = "# Simulated by oldnew."
_ABOUT_THE_DATA = re.compile(r"read_?me|licen[cs]e|codebook|metadata|dataset_description", re.IGNORECASE)
_WILDCARD = re.compile(r"(\*\*/|\*|\{[A-Za-z_]\w*\})")


def find_description(data: Path) -> Path | None:
    """The TOML file of the data's name, or else the one in its folder that can be meant for it."""
    named = data.parent / f"{data.name if data.is_dir() else data.stem}.toml"
    if named.is_file():
        return named
    folder = data if data.is_dir() else data.parent
    found = [path for path in sorted(folder.glob("[!.]*.toml")) if _describes(path, data)]
    if len(found) > 1:
        names = quoted_list(path.name for path in found)
        raise InputError(f"{folder} has several descriptions: {names}. Choose one with --description.")
    if found and data.is_dir():
        _refuse_simulation_among_data(found[0])
    return found[0] if found else None


def described_data(description: Path) -> Path:
    """The table of the description's name, or else its folder."""
    if "files" in read_toml(description):
        return description.parent
    beside = [path for path in sorted(description.parent.iterdir()) if _kind(path) and path.is_file()]
    tables = [path for suffix in SUFFIXES if (path := description.with_suffix(suffix)).is_file()]
    if not any(_kind(path) == "table" for path in beside):
        tables = [path for path in beside if path.stem == description.stem]
    return tables[0] if tables else description.parent


def _refuse_simulation_among_data(description: Path) -> None:
    if not description.read_bytes().startswith(SIMULATED.encode()):
        return
    folder, simulated = description.parent, description.with_suffix(".csv")
    ours = {simulated.name, *written_files(folder)}
    tables = sorted(
        path.name for path in folder.iterdir() if path.suffix.lower() in SUFFIXES and path.name not in ours
    )
    if tables:
        raise InputError(
            f"{folder} holds both simulated data ({simulated.name}) and {quoted_list(tables)}. "
            f"Name the file to read, or move {simulated.name} and {description.name} away."
        )


def _describes(path: Path, data: Path) -> bool:
    content = read_toml(path)
    ours = content.keys() & Description.model_fields.keys() - {"format", "exclude"}
    if path.name != "study.toml" and (not ours or len(content.keys() - Description.model_fields.keys()) > 1):
        return False  # Some other program's settings.
    if data.is_dir():
        return True
    if isinstance(pattern := content.get("files"), str):
        return bool(_as_regex(pattern).fullmatch(data.name))
    rivals = SUFFIXES if data.suffix.lower() in SUFFIXES else (*SUFFIXES, *OTHER_SUFFIXES)
    return not any(path.with_suffix(suffix).exists() for suffix in rivals)


def find_files(data: Path, pattern: str | None) -> dict[Path, dict[str, str]]:
    """The files to read in natural order, each with the values that its path gives to the `{fields}`."""
    return _choose_files(data, pattern)[0]


def _choose_files(data: Path, pattern: str | None) -> tuple[dict[Path, dict[str, str]], list[Path]]:
    """As `find_files`, and the files that might hold data too, but are of another kind."""
    if not data.is_dir():
        match = _as_regex(pattern.rsplit("/")[-1]).fullmatch(data.name) if pattern else None
        return {data: match.groupdict() if match else {}}, []
    pattern = pattern and pattern.replace("\\", "/").removeprefix("./")
    if pattern and not _WILDCARD.search(pattern) and (data / pattern).is_file():
        return {data / pattern: {}}, []
    found = _matching(data, pattern)
    if pattern:
        return found, []
    kinds = Counter(map(_kind, found))
    kind = "table" if "table" in kinds else kinds.most_common(1)[0][0]
    return {path: {} for path in found if _kind(path) == kind}, [
        path for path in found if _kind(path) != kind
    ]


def candidate_files(folder: Path) -> list[Path]:
    """The files of every kind that may hold data."""
    return list(_matching(folder, None))


def _matching(folder: Path, pattern: str | None) -> dict[Path, dict[str, str]]:
    regex = _as_regex(pattern or "**/*")
    found = {}
    # Unlike pathlib's, this glob leaves out hidden files and folders.
    depth = "**/*" if not pattern or "**/" in pattern else "/".join("*" for _ in pattern.split("/"))
    for name in glob.iglob(depth, root_dir=folder, recursive=True):  # noqa: PTH207
        path, match = folder / name, regex.fullmatch(Path(name).as_posix())
        if match and (pattern or _kind(path)) and not path.name.startswith("~$") and not path.is_dir():
            found[path] = match.groupdict()
            check_limit("files", len(found), str(folder))
    if not found:
        suffixes = ", ".join((*SUFFIXES, *OTHER_SUFFIXES))
        sought = f'that matches files = "{pattern}"' if pattern else f"that ends in {suffixes}"
        raise InputError(f"{folder} has no file {sought}. Check the folder, and `files` in the description.")
    return {path: found[path] for path in sorted(found, key=lambda path: natural(str(path)))}


def _kind(path: Path) -> str:
    """Which files a folder's file is read with; empty if it holds no data."""
    suffix = path.suffix.lower()
    # A spreadsheet that cannot be read is refused when its turn comes, for it may hold a participant.
    if suffix in (*SUFFIXES, *UNREADABLE):
        return "table"
    return suffix if suffix in OTHER_SUFFIXES and not _ABOUT_THE_DATA.match(path.name) else ""


def _as_regex(pattern: str) -> re.Pattern[str]:
    parts = []
    for part in _WILDCARD.split(pattern):
        if not _WILDCARD.fullmatch(part):
            parts.append(re.escape(part))
        elif part.startswith("{"):
            group = f"(?P<{part[1:-1]}>[^/]+?)"
            parts.append(f"(?P={part[1:-1]})" if group in parts else group)
        else:
            parts.append("[^/]*" if part == "*" else "(?:.*/)?")
    return re.compile("".join(parts), re.IGNORECASE)


def read_files(data: Path, spec: Files, wanted: Set[str]) -> RawTable:
    """All the rows of the files that `spec` picks. Fields of the path become columns."""
    files, passed_over = _choose_files(data, spec.files)
    check_limit("bytes", sum(path.stat().st_size for path in files if path.exists()), str(data))
    sheets = {path: read_sheet(path, wanted, spec.sheet) for path in files}
    check_limit("rows", sum(len(sheet.rows) for sheet in sheets.values()), str(data))
    damaged = dict(_damage(sheets, spec.rows_per_file)) if spec.rows_per_file else {}

    by_header = defaultdict(list)
    for path, sheet in sheets.items():
        by_header[sheet.header].append(path)
    frames, spelling, doubled = [], dict[str, str](), frozenset[str]()
    for header, paths in by_header.items():
        keys = [column_key(name) for name in header]
        rows = np.array([row for path in paths for row in sheets[path].rows], dtype=object)
        columns = dict(zip(keys, rows.T, strict=True))
        lengths = [len(sheets[path].rows) for path in paths]
        fields = {field: [files[path][field] for path in paths] for field in files[paths[0]]}
        columns |= {column_key(name): np.repeat(values, lengths) for name, values in fields.items()}
        columns[FILE] = np.repeat(np.array([str(path) for path in paths], dtype=object), lengths)
        lines = np.concatenate([sheets[path].lines for path in paths])
        frames.append(pd.DataFrame(columns, dtype=object).assign(**{LINE: lines}))
        spelling |= {column_key(name): name for name in [*header, *fields] if name}
        doubled |= doubled_keys(keys)
    name = str(next(iter(files)) if len(files) == 1 else data)
    return RawTable(
        pd.concat(frames, ignore_index=True),
        spelling,
        name,
        doubled,
        damaged,
        paths=tuple(files),
        passed_over=tuple(passed_over),
        units={str(path): sheet.unit for path, sheet in sheets.items()},
        n_skipped=sum(sheet.n_skipped for sheet in sheets.values()),
    )


def _damage(sheets: dict[Path, Sheet], n_rows: int) -> Iterator[tuple[str, str]]:
    newline_is_usual = np.mean([sheet.ends_in_newline for sheet in sheets.values()]) > 0.5
    for path, sheet in sheets.items():
        if (found := len(sheet.rows) + sheet.n_skipped) != n_rows:
            cause = "it is cut off" if found < n_rows else "some are repeated or do not belong"
            yield str(path), f"has {counted(found, 'row')} in place of {n_rows:,}, so {cause}"
        elif newline_is_usual and not sheet.ends_in_newline:
            yield str(path), "is cut off in its last line"
