"""What passes between the builder and a running chapter."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

# The variables that a build, or a downloaded notebook's first cells, give a chapter.
PARAMETERS, CONTEXT = "page_parameters", "page_context"
MIME_TYPE = "application/vnd.oldnew.page+json"
RECORDS_FILE = "records.json"
# These warnings come from importing a library, and say nothing about the chapter.
HUSH_IMPORTS = (
    r"__import__('warnings').filterwarnings('ignore', r'\s*(IProgress not found|ArviZ is undergoing)')"
)
# What prose knows without being told.
RESERVED_NAMES = ("show", "build", "simulated")


@dataclass(frozen=True)
class Record:
    """A value that a chapter kept for later ones; `target` leads to the cell that kept it."""

    name: str
    value: Any
    chapter: str
    title: str
    target: str


@dataclass(frozen=True)
class Item:
    """One thing that a cell handed to its page. Cells count from 1."""

    kind: str
    key: str
    value: Any
    cell: int


@dataclass(frozen=True)
class Outcome:
    """All that is kept of a chapter's execution. `key` names it in the cache."""

    items: tuple[Item, ...] = ()
    seconds: float = 0.0
    key: str = ""

    def of_kind(self, kind: str) -> dict[str, Item]:
        return {item.key: item for item in self.items if item.kind == kind}


def context(stamp: str | None, records: Iterable[Record], *, building: bool) -> str:
    return json.dumps({"stamp": stamp, "building": building, "records": [asdict(r) for r in records]})
