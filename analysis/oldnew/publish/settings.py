"""The settings of the two halves of a build: running the cells, and setting the pages."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

THEME = Path(__file__).with_name("theme")


@dataclass(frozen=True)
class Execution:
    """How cells are run. `key` stands for all but the chapter itself that their results depend on."""

    folder: Path
    parameters: Mapping[str, Any]
    stamp: str | None
    key: str
    cache: Path
    time_limit: float
    allow_warnings: bool


@dataclass(frozen=True)
class Imprint:
    """What the pages say about the book as a whole. None of it is markup."""

    title: str
    subtitle: str | None
    author: str
    stamp: str | None
    banner: str | None
    facts: Mapping[str, Any]
    parameters: Mapping[str, Any]
    pdf_name: str | None
    word_name: str | None
    partial: bool
