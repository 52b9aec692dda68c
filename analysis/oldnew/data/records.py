"""JSON as jsPsych and JATOS write it: lists of trials, one after another."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from oldnew.data.limits import check_limit
from oldnew.errors import InputError

_START = re.compile(r'\s*(\[\s*)*\{\s*"')
_BETWEEN = re.compile(r"[\s,]*")


def is_json(path: Path, text: str) -> bool:
    """JATOS calls its JSON .txt."""
    return path.suffix.lower() in (".json", ".jsonl") or bool(_START.match(text))


def json_table(path: Path, text: str) -> tuple[list[str], list[list[str]]]:
    """Every key as a column, and a row for each record, which is blank where it lacks the key."""
    try:
        records = [record for value in _values(text) for record in _records(value, path)]
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}, line {error.lineno}, character {error.colno}: the JSON is broken or cut off "
            f"({error.msg}). Export it again."
        ) from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply to be a list of trials. Export it again.") from None
    header = list(dict.fromkeys(key for record in records for key in record))
    check_limit("rows", len(records), str(path))
    check_limit("columns", len(header), str(path))
    return header, [[_text(record.get(key)) for key in header] for record in records]


def _values(text: str) -> Iterator[Any]:
    # Numbers stay as they are written, like those of a CSV file.
    decoder, position = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str), 0
    while (position := _BETWEEN.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        value, position = decoder.raw_decode(text, position)
        yield value


def _records(value: Any, path: Path) -> Iterator[dict[str, Any]]:
    if isinstance(value, list):
        for part in value:
            yield from [part] if isinstance(part, dict) and "trials" not in part else _records(part, path)
    elif not isinstance(value, dict):
        raise InputError(f"{path} holds a bare value where a trial should be. Export a list of trials.")
    elif lists := [key for key in ("trials", "data") if isinstance(value.get(key), list)]:
        common = {key: each for key, each in value.items() if key != lists[0]}
        yield from (common | record for record in _records(value[lists[0]], path))
    else:
        yield value


def _text(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
