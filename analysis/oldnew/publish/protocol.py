"""What passes between the builder and a running chapter."""

from dataclasses import dataclass
from typing import Any

CONTEXT_VARIABLE = "OLDNEW_PAGE_CONTEXT"
MIME_TYPE = "application/vnd.oldnew.page+json"
RECORDS_FILE = "records.json"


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
    """All that is kept of a chapter's execution."""

    items: tuple[Item, ...] = ()
    seconds: float = 0.0

    def of_kind(self, kind: str) -> dict[str, Item]:
        return {item.key: item for item in self.items if item.kind == kind}
